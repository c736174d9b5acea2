// Codex's tools as neutral events.
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { callOf, noticed, questionOf, rejectionOf, resultOf, type ToolTable, todosOf, typed } from "../calls.ts";
import { jsonIn } from "../excerpts.ts";
import { asObject, asObjects, asText, stringsOf } from "../fields.ts";
import { isImage, textOf } from "./messages.ts";
import { type CodexOutcome, commandOf, displayed, outcomeOfText } from "./outcomes.ts";
import { onlyCallIn, planIn, toolsUsedBy } from "./script.ts";

const TOOLS: ToolTable = {
  exec_command: { shell: "cmd" },
  shell: { shell: "command" },
  shell_command: { shell: "command" },
  local_shell: { shell: "command" },
  "container.exec": { shell: "command" },
  write_stdin: { shell: "cmd" },
  apply_patch: { patch: "input" },
  view_image: { read: "path" },
  read_file: { read: "file_path" },
  grep_files: "search",
  list_dir: "search",
  spawn_agent: "subagent",
};

/** Tools whose work is told in full by other records when a script calls them. */
const TOLD_ELSEWHERE = /^(?:exec_command|write_stdin|apply_patch|view_image|update_plan|mcp__.+)$/;

type Awaited =
  | { as: "call"; command: string | undefined; shown?: CodexOutcome }
  | { as: "script"; script: string; shownBefore: number }
  | { as: "question" | "todos" };

/** A command that is still running has no result yet: it must not read as one that passed. */
function ended(id: string, outcome: CodexOutcome): Item[] {
  if (outcome.running) return noticed(outcome.output && `A command that is still running printed:\n${outcome.output}`);
  return outcome.rejected ? rejectionOf(id) : [resultOf(id, outcome)];
}

export class Tools {
  readonly #awaited = new Map<string, Awaited>();
  /** The commands of processes that outlived their calls. */
  readonly #running = new Map<string, string | undefined>();
  /** Counts the tools that were shown and that no call of the model's names: those that scripts called. */
  #shown = 0;

  call(item: JsonObject): Item[] {
    const id = asText(item.call_id ?? item.id) ?? "";
    const name = asText(item.name) ?? "local_shell";
    const input =
      typeof item.input === "string" ? { input: item.input } : asObject(jsonIn(item.arguments ?? item.action));
    if (name === "exec" && typeof item.input === "string") {
      this.#awaited.set(id, { as: "script", script: item.input, shownBefore: this.#shown });
      return [{ unsent: item.input }];
    }
    if (name === "update_plan") {
      this.#awaited.set(id, { as: "todos" });
      return [todosOf(asObjects(input.plan), "step"), { unsent: stringsOf(input) }];
    }
    if (name.startsWith("request_user_input")) {
      this.#awaited.set(id, { as: "question" });
      return asObjects(input.questions).map(({ question, title, options }) => questionOf(question ?? title, options));
    }
    const tool = asText(item.namespace)?.startsWith("mcp__") ? `${item.namespace}__${name}` : name;
    const call = callOf(TOOLS, id, ...this.#asWritten(tool, input));
    this.#awaited.set(id, { as: "call", command: call.command });
    return [{ event: call }];
  }

  #asWritten(tool: string, input: JsonObject): [string, JsonObject] {
    const { command } = input;
    if (Array.isArray(command) && command[0] === "apply_patch") return ["apply_patch", { input: command[1] }];
    if (Array.isArray(command)) return [tool, { ...input, command: commandOf(command) }];
    // Waiting on a slow command is how its exit code arrives, so the wait stands for that command.
    const waitedOn = tool === "write_stdin" && !input.chars && this.#running.get(String(input.session_id));
    return [tool, waitedOn ? { ...input, cmd: waitedOn } : input];
  }

  shown(item: JsonObject): Item[] {
    const { call, outcome } = displayed(item) ?? {};
    if (!call || !outcome) return [];
    const id = asText(item.id) ?? "";
    const awaited = this.#awaited.get(id);
    if (awaited?.as === "call") {
      awaited.shown = outcome;
      return [];
    }
    this.#shown++;
    const own = `${id} ${this.#shown}`;
    return [{ event: { type: "call", id: own, ...call } }, ...ended(own, outcome)];
  }

  output(item: JsonObject): Item[] {
    const id = asText(item.call_id) ?? "";
    const awaited = this.#awaited.get(id);
    this.#awaited.delete(id);
    const images = asObjects(item.output).flatMap((part): Item[] => (isImage(part) ? [{ skipped: "image" }] : []));
    const text = textOf(asObject(item.output).content ?? item.output);
    if (awaited?.as === "script") return [...images, ...this.#scriptEnded(id, awaited, text)];
    if (awaited?.as === "question") return [...answersIn(text), { unsent: text }];
    if (awaited?.as !== "call") return [{ unsent: text }];
    const outcome = awaited.shown ?? outcomeOfText(text);
    if (outcome.running) this.#running.set(outcome.running, awaited.command);
    return [...images, ...ended(id, outcome)];
  }

  /** A script is kept only where it did more than the tools that were shown for it. */
  #scriptEnded(id: string, { script, shownBefore }: Extract<Awaited, { as: "script" }>, text: string): Item[] {
    const outcome = outcomeOfText(text);
    const plan = outcome.failed ? [] : planIn(script);
    const todos = plan.length > 0 ? [todosOf(plan, "step")] : [];
    const used = toolsUsedBy(script);
    const told = this.#shown > shownBefore || (plan.length > 0 && used.length === 1);
    const complete = used.length === 1 || (!outcome.failed && used.length > 0);
    if (told && complete && !outcome.running && used.every((tool) => TOLD_ELSEWHERE.test(tool))) {
      return [...todos, { unsent: outcome.output }];
    }
    const { tool, input } = onlyCallIn(script) ?? { tool: "exec", input: { script } };
    return [...todos, { event: callOf(TOOLS, id, tool, input) }, ...ended(id, outcome)];
  }
}

const answersIn = (text: string): Item[] =>
  Object.values(asObject(asObject(jsonIn(text)).answers)).flatMap((answer) =>
    typed(
      [asObject(answer).answers ?? []]
        .flat()
        .join("\n")
        .replace(/^user_note: /gm, ""),
      "answer",
    ),
  );
