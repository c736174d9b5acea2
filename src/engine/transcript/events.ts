import { z } from "zod";

const common = {
  /** Counts the user's prompts from 1. Whatever comes before the first is turn 0. */
  turn: z.int().nonnegative(),
  at: z.string().optional(),
  /** Set on a subagent's events: the id of the call that started it. */
  subagent: z.string().optional(),
};

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...common, ...shape });

/** `before` and `after` are the replaced passage; a file written whole has only `after`. */
const change = z.strictObject({
  path: z.string(),
  before: z.string().optional(),
  after: z.string().optional(),
  deleted: z.literal(true).optional(),
});

const todo = z.strictObject({ text: z.string(), status: z.enum(["pending", "in-progress", "done"]) });

export const eventSchema = z.discriminatedUnion("type", [
  event("user", {
    text: z.string(),
    /** Absent for an ordinary prompt, which alone starts a turn, and for a subagent's brief. */
    via: z.enum(["mid-turn", "answer", "rejection"]).optional(),
    /** Set when the words are an earlier sender's, inherited through a pick-up. */
    author: z.string().optional(),
  }),
  event("agent", { text: z.string() }),
  event("call", {
    id: z.string(),
    /** The host's own name for the tool. */
    tool: z.string(),
    kind: z.enum(["shell", "read", "edit", "search", "subagent", "other"]),
    command: z.string().optional(),
    path: z.string().optional(),
    changes: z.array(change).optional(),
    /** The arguments that the fields above do not hold. */
    input: z.record(z.string(), z.unknown()).optional(),
  }),
  event("result", {
    call: z.string(),
    status: z.enum(["ok", "failed", "rejected"]),
    exitCode: z.int().optional(),
    output: z.string(),
  }),
  event("plan", { text: z.string() }),
  /** The user's decision on the latest plan. */
  event("verdict", { approved: z.boolean() }),
  event("question", { text: z.string(), options: z.array(z.string()).optional() }),
  /** The whole list as it then stood. */
  event("todos", { items: z.array(todo) }),
  event("compaction", { summary: z.string().optional() }),
  /** Something that happened and that nobody said: an interruption, a background task's report. */
  event("notice", { text: z.string() }),
  /** The session took up a hand-off; `digest` is what it was shown. */
  event("pick-up", { digest: z.string() }),
]);

export type Event = z.infer<typeof eventSchema>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type Change = z.infer<typeof change>;
export type Todo = z.infer<typeof todo>;

/** An event as a host's reader gives it: with the host's own ids and paths, and no turn yet. */
export type RawEvent = Event extends infer Each ? (Each extends Event ? Omit<Each, "turn"> : never) : never;
