// The allow-list: which lines of a transcript become items. Cursor records no times, no call ids and no tool output.
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import {
  callOf,
  INTERRUPTED,
  noticed,
  questionOf,
  resultOf,
  spoken,
  type ToolTable,
  todosOf,
  typed,
} from "../calls.ts";
import { asObject, asObjects, asText, IMAGE_NOTE, stringsOf } from "../fields.ts";

const TOOLS: ToolTable = {
  Shell: { shell: "command" },
  Read: { read: "path" },
  ReadFile: { read: "path" },
  Write: { edit: "path", after: "contents" },
  StrReplace: { edit: "path", before: "old_string", after: "new_string" },
  Delete: { remove: "path" },
  ApplyPatch: [{ patch: "input" }, { patch: "patch" }],
  Glob: "search",
  Grep: "search",
  rg: "search",
  SemanticSearch: "search",
  Task: "subagent",
  Subagent: "subagent",
};

const [QUERY_OPEN, QUERY_CLOSE] = ["<user_query>", "</user_query>"];
/** Stands where the model's reasoning was. */
const REASONING_MARK = "[REDACTED]";
const NO_OUTPUT = "[Cursor does not record results]";

function blocksOf({ message }: JsonObject): JsonObject[] {
  const { content } = asObject(message);
  return typeof content === "string" ? [{ type: "text", text: content }] : asObjects(content);
}

const textOf = (record: JsonObject) =>
  blocksOf(record)
    .flatMap(({ text }) => asText(text) ?? [])
    .join("\n");

/** Around the query Cursor puts rules, attached files and the time, each in a tag. */
export function typedText(record: JsonObject): string | undefined {
  const text = record.role === "user" ? textOf(record).trim() : "";
  const [start, end] = [text.indexOf(QUERY_OPEN), text.lastIndexOf(QUERY_CLOSE)];
  if (start >= 0 && end > start) return text.slice(start + QUERY_OPEN.length, end).trim();
  return /^<\w+[ >]/.test(text) ? undefined : text;
}

export class Conversation {
  readonly #todos = new Map<unknown, JsonObject>();
  readonly #prefix: string;
  #calls = 0;

  /** `prefix` keeps the ids that we give to calls apart from those of other conversations. */
  constructor(prefix = "") {
    this.#prefix = prefix;
  }

  read(record: JsonObject): Item[] {
    if (record.type === "turn_ended") return noticed(record.status === "aborted" ? INTERRUPTED : asText(record.error));
    if (record.role === "assistant") return blocksOf(record).flatMap((block) => this.#said(block));
    if (record.role !== "user") return [{ skipped: "unknown" }, { unsent: stringsOf(record) }];
    const whole = textOf(record);
    const images = whole.includes("<image_files>") || blocksOf(record).some(({ type }) => type === "image");
    if (!images) return [{ unsent: whole }, ...typed(typedText(record))];
    return [{ unsent: whole }, { skipped: "image" }, ...typed(`${IMAGE_NOTE}\n${typedText(record) ?? ""}`)];
  }

  #said(block: JsonObject): Item[] {
    const text = asText(block.text)?.trimEnd();
    if (block.type === "text")
      return spoken(text?.endsWith(REASONING_MARK) ? text.slice(0, -REASONING_MARK.length).trimEnd() : text);
    if (block.type === "thinking") return [{ unsent: asText(block.thinking) ?? "" }];
    if (block.type !== "tool_use") return [{ skipped: "unknown" }, { unsent: stringsOf(block) }];
    const input = typeof block.input === "string" ? { input: block.input } : asObject(block.input);
    const isIndirect = block.name === "CallDynamicTool" || block.name === "CallMcpTool";
    if (!isIndirect) return this.#call(asText(block.name) ?? "", input);
    const server = input.server ?? input.namespace;
    return this.#call(
      server === "cursor" ? `${input.toolName}` : `mcp__${server}__${input.toolName}`,
      asObject(input.arguments),
    );
  }

  #call(name: string, input: JsonObject): Item[] {
    const unsent = () => ({ unsent: stringsOf(input) });
    if (name === "AskQuestion")
      return asObjects(input.questions).map(({ prompt, options }) => questionOf(prompt, options));
    if (name === "CreatePlan") return [{ event: { type: "plan", text: asText(input.plan) ?? "" } }, unsent()];
    if (name === "TodoWrite") return this.#todosAfter(input);
    const event = callOf(TOOLS, `${this.#prefix}/${++this.#calls}`, name, input);
    // An edit is taken as made. A command gets no result, so that no check reads as passed.
    return event.kind === "edit" ? [{ event }, resultOf(event.id, { output: NO_OUTPUT })] : [{ event }];
  }

  #todosAfter(input: JsonObject): Item[] {
    if (!input.merge) this.#todos.clear();
    for (const todo of asObjects(input.todos)) {
      const key = todo.id ?? todo.content;
      this.#todos.set(key, { ...this.#todos.get(key), ...todo });
    }
    return [todosOf([...this.#todos.values()], "content")];
  }
}
