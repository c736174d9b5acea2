// Tool traffic as neutral events. Each host says in a table which argument of which tool means what.
import type { RawEvent, Todo } from "../transcript/events.ts";
import type { Item } from "../transcript/items.ts";
import { isObject, type JsonObject } from "../transcript/lines.ts";
import { asText, otherArguments } from "./fields.ts";
import { changesOfPatch } from "./patch.ts";

export type Call = Extract<RawEvent, { type: "call" }>;

/** Each string is the name of an argument. */
type ToolShape =
  | { shell: string }
  | { read: string }
  | { edit: string; before?: string; after: string }
  | { remove: string }
  | { patch: string }
  | "search"
  | "subagent";

/** Where a tool's arguments were renamed between versions, the first shape that fits is used. */
export type ToolTable = Readonly<Record<string, ToolShape | ToolShape[]>>;

export function callOf(table: ToolTable, id: string, tool: string, input: JsonObject): Call {
  const known = (Object.hasOwn(table, tool) && table[tool]) || [];
  let fields: ReturnType<typeof fieldsOf>;
  for (const shape of Array.isArray(known) ? known : [known]) fields ??= fieldsOf(shape, input);
  return { type: "call", id, tool, ...(fields ?? { kind: "other", input: otherArguments(input) }) };
}

function fieldsOf(shape: ToolShape, input: JsonObject): Omit<Call, "type" | "id" | "tool"> | undefined {
  if (typeof shape === "string") return { kind: shape, input: otherArguments(input) };
  const names = Object.values(shape);
  const main = asText(input[names[0] ?? ""]);
  if (main === undefined) return undefined;
  const rest = otherArguments(input, ...names);
  if ("shell" in shape) return { kind: "shell", command: main, input: rest };
  if ("read" in shape) return { kind: "read", path: main, input: rest };
  if ("remove" in shape) return { kind: "edit", changes: [{ path: main, deleted: true }], input: rest };
  if ("patch" in shape) {
    const changes = changesOfPatch(main);
    return changes.length > 0 ? { kind: "edit", changes, input: rest } : undefined;
  }
  const before = shape.before && asText(input[shape.before]);
  return { kind: "edit", changes: [{ path: main, before, after: asText(input[shape.after]) }], input: rest };
}

export interface Outcome {
  output: string;
  exitCode?: number | undefined;
  failed?: boolean | undefined;
}

/** Most hosts call a command a success whatever its exit code. */
export const resultOf = (call: string, { output, exitCode, failed }: Outcome): Item => ({
  event: { type: "result", call, status: failed || exitCode ? "failed" : "ok", exitCode, output },
});

export const rejectionOf = (call: string, reason?: string): Item[] => [
  { event: { type: "result", call, status: "rejected", output: "" } },
  ...typed(reason, "rejection"),
];

export const typed = (text: string | undefined, via?: "mid-turn" | "answer" | "rejection"): Item[] =>
  text?.trim() ? [{ event: { type: "user", text: text.trim(), via } }] : [];

/** Some models write their reasoning at the start of the reply itself. */
const REASONING = /^\s*<(think(?:ing)?)>[\s\S]*?<\/\1>\s*/;

export function spoken(reply = ""): Item[] {
  const unsent = REASONING.exec(reply)?.[0] ?? "";
  const text = reply.slice(unsent.length);
  const said: Item[] = text.trim() ? [{ event: { type: "agent", text } }] : [];
  return unsent ? [{ unsent }, ...said] : said;
}

export const noticed = (text: string | undefined): Item[] => (text ? [{ event: { type: "notice", text } }] : []);

export const INTERRUPTED = "The user interrupted the agent.";

export function questionOf(text: unknown, options: unknown): Item {
  const labels = (Array.isArray(options) ? options : []).map((option) => (isObject(option) ? option.label : option));
  return {
    event: { type: "question", text: asText(text) ?? "", options: labels.flatMap((each) => asText(each) ?? []) },
  };
}

export const todoStatus = (status: unknown): Todo["status"] =>
  status === "in_progress" ? "in-progress" : status === "completed" || status === "done" ? "done" : "pending";

/** `textName` is the field that holds an item's words. */
export function todosOf(list: JsonObject[], textName: string): Item {
  const items = list
    .filter(({ status }) => status !== "cancelled")
    .map((item) => ({ text: asText(item[textName]) ?? "", status: todoStatus(item.status) }));
  return { event: { type: "todos", items } };
}

/** Follows the file that a host's plan mode writes, since the call that asks for approval only names it. */
export class PlanDraft {
  #text = "";

  see({ changes = [] }: Call): void {
    for (const { path, before, after = "" } of changes) {
      if (!/(?:^|[\\/])(?:plans[\\/][^\\/]+|plan)\.md$/.test(path)) continue;
      this.#text = before ? this.#text.replace(before, () => after) : after;
    }
  }

  proposed(otherwise?: string): Item[] {
    const text = this.#text || otherwise;
    return text ? [{ event: { type: "plan", text } }] : [];
  }
}

export const verdictOf = (approved: boolean, reason?: string): Item[] => [
  { event: { type: "verdict", approved } },
  ...typed(reason, "rejection"),
];

/** Says when the events happened and which subagent's they are, and drops what is empty. */
export function placed(items: Item[], at: string | undefined, subagent: string | undefined): Item[] {
  for (const item of items) if ("event" in item) Object.assign(item.event, { at, subagent });
  return items.filter((item) => !("unsent" in item) || item.unsent);
}

/** Whether a tool, or the command that it runs, asks us for something that needs the current session. */
export const callsUs = (tool: unknown, command: unknown): boolean =>
  /overtoyou|hand_off|checkpoint/i.test(asText(tool) ?? "") ||
  /overtoyou[\s\S]{0,200}(?:hand-off|checkpoint)/.test(asText(command) ?? "");

/** A call that has waited longer than this was most likely left behind by a host that was killed. */
export const CALL_WAIT_MS = 15 * 60_000;
