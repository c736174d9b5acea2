// Copilot's tools as neutral events.
import { tmpdir } from "node:os";
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import {
  callOf,
  PlanDraft,
  questionOf,
  rejectionOf,
  resultOf,
  spoken,
  type ToolTable,
  typed,
  verdictOf,
} from "../calls.ts";
import { splitOff } from "../excerpts.ts";
import { asInteger, asObject, asObjects, asText, IMAGE_NOTE, stringsOf } from "../fields.ts";
import { readSideFile } from "../files.ts";
import { TodoTable } from "./todos.ts";

const TOOLS: ToolTable = {
  bash: { shell: "command" },
  powershell: { shell: "command" },
  local_shell: { shell: "command" },
  view: { read: "path" },
  create: { edit: "path", after: "file_text" },
  edit: { edit: "path", before: "old_str", after: "new_str" },
  apply_patch: [{ patch: "input" }, { patch: "patch" }],
  glob: "search",
  grep: "search",
  rg: "search",
  task: "subagent",
};

const SHELL_ENDING = /\n?<(?:shellId: [^\n<>]* completed|exited) with exit code (-?\d{1,10})>\s*$/;
const SHELL_ENDING_LENGTH = 200;
const SPILLED = /^Output too large[^\n]*Saved to: [^\n]*?(\d+-copilot-tool-output-[\w-]+\.txt)\n/;
const FEEDBACK = /\bfeedback: ([\s\S]+)/i;

const choicesIn = ({ choices, requestedSchema }: JsonObject) =>
  choices ??
  Object.values(asObject(asObject(requestedSchema).properties)).flatMap((field) => asObject(field).enum ?? []);

export class Tools {
  readonly #awaited = new Map<string, { name: string; input: JsonObject }>();
  readonly #todos = new TodoTable();
  readonly #plan = new PlanDraft();
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  call(id: string, name: string, given: unknown): Item[] {
    if (this.#awaited.has(id)) return [];
    const input = typeof given === "string" ? { input: given } : asObject(given);
    this.#awaited.set(id, { name, input });
    const unsent = () => ({ unsent: stringsOf(input) });
    if (name === "ask_user") return [questionOf(input.question ?? input.message, choicesIn(input)), unsent()];
    if (name === "exit_plan_mode") return [...this.#plan.proposed(asText(input.summary)), unsent()];
    if (name === "task_complete") return spoken(asText(input.summary));
    const event = callOf(TOOLS, id, name, input);
    this.#plan.see(event);
    return [{ event }];
  }

  result(data: JsonObject): Item[] {
    const id = asText(data.toolCallId) ?? "";
    const { name, input } = this.#awaited.get(id) ?? {};
    this.#awaited.delete(id);
    const [result, error] = [asObject(data.result), asObject(data.error)];
    const failed = data.success === false;
    const whole = asText(result.content ?? error.message) ?? "";
    const { own: seen, added } = splitOff(whole, "<system_reminder>", "</system_reminder>");
    switch (name) {
      case undefined:
      case "task_complete":
        return [{ unsent: whole }];
      case "skill":
        return [{ unsent: whole }, resultOf(id, { output: "", failed })];
      case "ask_user":
        return [{ unsent: whole }, ...typed(/^User (?:selected|responded): ([\s\S]+)/.exec(seen)?.[1], "answer")];
      case "exit_plan_mode":
        return [
          { unsent: whole },
          ...(failed ? [] : verdictOf(/^Plan approved/i.test(seen), FEEDBACK.exec(seen)?.[1])),
        ];
    }
    if (error.code === "rejected" || error.code === "denied") return rejectionOf(id, FEEDBACK.exec(seen)?.[1]);

    const [ending = "", exit] = SHELL_ENDING.exec(seen.slice(-SHELL_ENDING_LENGTH)) ?? [];
    const exitCode = asInteger(asObject(data.shellExecution).exitCode) ?? (exit ? Number(exit) : undefined);
    // The file is there for as long as Copilot runs.
    const spilled = SPILLED.exec(seen)?.[1];
    const saved = spilled && readSideFile(this.#context.env.TMPDIR || tmpdir(), [spilled], this.#context);
    const images = asObjects(result.binaryResultsForLlm);
    const output = [saved ?? seen.slice(0, seen.length - ending.length), ...images.map(() => IMAGE_NOTE)].join("\n");
    return [
      { unsent: added },
      ...images.map((): Item => ({ skipped: "image" })),
      ...(spilled && saved === undefined ? [{ skipped: "side-file" } as const] : []),
      resultOf(id, { output, exitCode, failed }),
      ...(name === "sql" && !failed ? this.#todos.run(asText(input?.query) ?? "") : []),
    ];
  }
}
