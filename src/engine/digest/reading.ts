// An event as a person reads it, for `search` and `view`.
import type { Change, Event, EventOf } from "../transcript/events.ts";

const TODO_MARKS = { pending: "[ ]", "in-progress": "[~]", done: "[x]" };
const VIA = { "mid-turn": ", while the agent worked", answer: ", answering", rejection: ", rejecting a step" };

/** Who spoke, or what happened. */
export function sourceOf(event: Event): string {
  if (event.subagent && event.type === "user") return "subagent's brief";
  const name = nameOf(event);
  return event.subagent ? `subagent's ${event.type === "agent" ? "reply" : name}` : name;
}

function nameOf(event: Event): string {
  if (event.type === "user") return `${event.author ?? "user"}${event.via ? VIA[event.via] : ""}`;
  if (event.type === "call") return `${event.tool} call`;
  if (event.type !== "result") return event.type;
  if (event.status === "ok") return "output";
  return `output, ${event.status}${event.exitCode ? ` with exit code ${event.exitCode}` : ""}`;
}

/** What a call acts on. */
export function subjectOf({ command, path, changes, input = {} }: EventOf<"call">): string {
  const argument = [input.pattern, input.query, input.description, ...Object.values(input)].find(
    (value) => typeof value === "string",
  );
  return command ?? changes?.map((change) => change.path).join(", ") ?? path ?? argument ?? "";
}

function valueLines(value: unknown, name: string): string[] {
  if (typeof value !== "object" || value === null) return [`${name}: ${value}`];
  return Object.entries(value).flatMap(([key, child]) => valueLines(child, name ? `${name}.${key}` : key));
}

export const argumentsOf = ({ input = {} }: EventOf<"call">): string => valueLines(input, "").join("\n");

const changeLines = ({ path, before, after, deleted }: Change) => [
  deleted ? `${path} (deleted)` : path,
  before && `before:\n${before}`,
  after && `after:\n${after}`,
];

/** All of an event's text. */
export function textOf(event: Event): string {
  switch (event.type) {
    case "call": {
      const changes = event.changes?.flatMap(changeLines) ?? [event.path];
      return [event.command, ...changes, argumentsOf(event)].filter(Boolean).join("\n");
    }
    case "result":
      return event.output;
    case "verdict":
      return event.approved ? "The user approved the plan." : "The user rejected the plan.";
    case "question":
      return [event.text, ...(event.options ?? [])].join("\n- ");
    case "todos":
      return event.items.map(({ status, text }) => `${TODO_MARKS[status]} ${text}`).join("\n");
    case "compaction":
      return event.summary ?? "";
    case "pick-up":
      return event.digest;
    default:
      return event.text;
  }
}
