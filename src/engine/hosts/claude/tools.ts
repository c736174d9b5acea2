// Claude Code's tools as neutral events.
import type { RawEvent, Todo } from "../../transcript/events.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { callOf, type ToolTable, todoStatus } from "../calls.ts";
import { asObject, asObjects, asText } from "../fields.ts";

export interface ToolResult {
  id: string;
  output: string;
  failed: boolean;
  /** The client's own structured copy of the result. */
  details(): JsonObject;
}

const REJECTED =
  /^The user doesn't want to (?:proceed with this tool use|take this action)|^Permission (?:to use|for this) [^\n]*(?:denied|rejected)/;
const REASON = /(?:the user said:|reason for the rejection:)\s*([\s\S]+)/;
/** The client's words for a user who chose to talk rather than answer. */
const NO_REASON = "The user wants to clarify these questions";

const TOOLS: ToolTable = {
  Bash: { shell: "command" },
  PowerShell: { shell: "command" },
  mcp__workspace__bash: { shell: "command" },
  Read: { read: "file_path" },
  Write: { edit: "file_path", after: "content" },
  Edit: { edit: "file_path", before: "old_string", after: "new_string" },
  NotebookEdit: { edit: "notebook_path", after: "new_source" },
  Grep: "search",
  Glob: "search",
  LS: "search",
  Task: "subagent",
  Agent: "subagent",
};

function multiEdit(id: string, input: JsonObject): RawEvent {
  const edits = asObjects(input.edits).map((edit) =>
    callOf(TOOLS, id, "Edit", { ...edit, file_path: input.file_path }),
  );
  return { type: "call", id, tool: "MultiEdit", kind: "edit", changes: edits.flatMap(({ changes = [] }) => changes) };
}

const todo = (text: unknown, status: unknown): Todo => ({ text: asText(text) ?? "", status: todoStatus(status) });

function answers({ output, details }: ToolResult): string[] {
  const given = Object.values(asObject(details().answers)).flatMap((answer) => asText(answer) ?? []);
  if (given.length > 0) return given;
  const quoted = output
    .split('"="')
    .slice(1)
    .map((part) => part.slice(0, part.search(/"(?:, "|\.(?: |$)|$)| $/)));
  return quoted.length > 0 ? quoted : [output];
}

/** A subagent's own words, without the client's notes around them. */
function report({ output, details }: ToolResult): string {
  if (output.startsWith("Async agent launched")) return "";
  const own = asObjects(details().content).flatMap(({ text }) => asText(text) ?? []);
  return own.length > 0 ? own.join("\n") : (output.split(/\nagentId: \w+ \(/)[0] ?? "");
}

/** Turns one conversation's calls and results into events. Plans, todos and questions are not kept as tool traffic. */
export class Tools {
  readonly #awaited = new Map<string, { name: string; input: JsonObject }>();
  readonly #delegated = new Set<string>();
  readonly #tasks = new Map<string, Todo>();

  call(id: string, name: string, input: JsonObject): RawEvent[] {
    if (/^(?:ExitPlanMode|AskUserQuestion|TodoWrite|TaskCreate|TaskUpdate)$/.test(name))
      this.#awaited.set(id, { name, input });
    if (TOOLS[name] === "subagent") this.#delegated.add(id);
    switch (name) {
      case "ExitPlanMode":
        return typeof input.plan === "string" ? [{ type: "plan", text: input.plan }] : [];
      case "AskUserQuestion":
        return asObjects(input.questions).map(({ question, options }) => ({
          type: "question",
          text: asText(question) ?? "",
          options: asObjects(options).flatMap(({ label }) => asText(label) ?? []),
        }));
      case "TodoWrite":
        return [{ type: "todos", items: asObjects(input.todos).map(({ content, status }) => todo(content, status)) }];
      case "TaskCreate":
      case "TaskUpdate":
        return [];
      case "MultiEdit":
        return [multiEdit(id, input)];
      default:
        return [callOf(TOOLS, id, name, input)];
    }
  }

  /** Whether this result is told by other events, and its own text stays at home. */
  absorbs(id: string): boolean {
    return this.#awaited.has(id);
  }

  result(result: ToolResult): RawEvent[] {
    const awaited = this.#awaited.get(result.id);
    this.#awaited.delete(result.id);
    if (this.#delegated.delete(result.id) && !result.failed) return [outcome({ ...result, output: report(result) })];
    const rejected = result.failed && REJECTED.test(result.output);
    const reason = rejected ? REASON.exec(result.output)?.[1]?.trim() : undefined;
    const said: RawEvent[] =
      reason && !reason.startsWith(NO_REASON) ? [{ type: "user", via: "rejection", text: reason }] : [];
    if (!awaited)
      return [
        rejected ? { type: "result", call: result.id, status: "rejected", output: "" } : outcome(result),
        ...said,
      ];
    if (result.failed)
      return rejected && awaited.name === "ExitPlanMode" ? [{ type: "verdict", approved: false }, ...said] : said;
    return this.#settle(awaited.name, awaited.input, result);
  }

  #settle(name: string, input: JsonObject, result: ToolResult): RawEvent[] {
    if (name === "TodoWrite") return [];
    if (name === "AskUserQuestion") return answers(result).map((text) => ({ type: "user", via: "answer", text }));
    if (name === "ExitPlanMode") {
      // The user can edit a plan before approving it, and newer clients keep it in a file until then.
      const approved = asText(result.details().plan);
      const revised: RawEvent[] = approved && approved !== input.plan ? [{ type: "plan", text: approved }] : [];
      return [...revised, { type: "verdict", approved: true }];
    }
    const id = String(
      name === "TaskCreate" ? (/#(\w+)/.exec(result.output)?.[1] ?? this.#tasks.size + 1) : input.taskId,
    );
    const earlier = this.#tasks.get(id);
    const updated = todo(input.subject ?? earlier?.text ?? `Task ${id}`, input.status);
    if (input.status === "deleted") this.#tasks.delete(id);
    else this.#tasks.set(id, input.status === undefined && earlier ? { ...updated, status: earlier.status } : updated);
    return [{ type: "todos", items: [...this.#tasks.values()] }];
  }
}

function outcome({ id, output, failed }: ToolResult): RawEvent {
  const exit = failed ? /^(?:Error: )?Exit code (-?\d{1,10})(?:\n|$)/.exec(output) : null;
  const status = failed ? "failed" : "ok";
  if (!exit) return { type: "result", call: id, status, output };
  return { type: "result", call: id, status, exitCode: Number(exit[1]), output: output.slice(exit[0].length) };
}
