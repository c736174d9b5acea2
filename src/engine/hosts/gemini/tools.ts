// Gemini's tools as neutral events.
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import {
  callOf,
  type Outcome,
  PlanDraft,
  questionOf,
  rejectionOf,
  resultOf,
  type ToolTable,
  todosOf,
  typed,
  verdictOf,
} from "../calls.ts";
import { jsonIn, splitOff } from "../excerpts.ts";
import { asObject, asObjects, asText, IMAGE_NOTE, stringsOf } from "../fields.ts";
import { readSideFile } from "../files.ts";
import { isImage, partsOf, responseOf, withoutHooks } from "./messages.ts";

const TOOLS: ToolTable = {
  run_shell_command: { shell: "command" },
  read_file: [{ read: "file_path" }, { read: "absolute_path" }],
  write_file: { edit: "file_path", after: "content" },
  replace: { edit: "file_path", before: "old_string", after: "new_string" },
  glob: "search",
  grep_search: "search",
  search_file_content: "search",
  list_directory: "search",
  invoke_agent: "subagent",
  delegate_to_agent: "subagent",
  codebase_investigator: "subagent",
  generalist: "subagent",
};

const SPILLED = /^Output too large\.[^\n]*full output see: [^\n]*?([^\n\\/]+)\n/;
const REPORT_OPENING = /^Subagent '[^\n]*' finished\.\nTermination Reason: GOAL\nResult:\n/;
const SHELL_OPENING = /^(?:Command: [\s\S]*?\nDirectory: [^\n]*\n)?Output: (?:\(empty\))?/;
const SHELL_FACTS = /(?:\n(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*))+\s*$/;
const SHELL_FACTS_LENGTH = 512;

export const isFinished = ({ status }: JsonObject): boolean => /^(?:success|error|cancelled)$/.test(String(status));

function unwrapped(text: string): string {
  const [open, close] = ["<untrusted_context>\n", "\n</untrusted_context>"];
  return text.startsWith(open) && text.endsWith(close) ? text.slice(open.length, -close.length) : text;
}

function shellOutcome(text: string): Outcome {
  const [facts = ""] = SHELL_FACTS.exec(text.slice(-SHELL_FACTS_LENGTH)) ?? [];
  const exit = /Exit Code: (-?\d{1,10})/.exec(facts)?.[1];
  const killed = /Signal: (?!0|\(none\))/.test(facts) || /^Command was (?:automatically )?cancelled/.test(text);
  const output = text.slice(0, text.length - facts.length).replace(SHELL_OPENING, "");
  // Newer clients give the exit code only when it is not zero.
  return { output, exitCode: exit ? Number(exit) : facts && !killed ? 0 : undefined, failed: killed };
}

function reportIn(text: string): string {
  const report = text.replace(REPORT_OPENING, "");
  return asText(asObject(jsonIn(report)).response) ?? report;
}

export class Tools {
  readonly #plan = new PlanDraft();
  readonly #spilled: { folder: string; path: string[] };
  readonly #context: Context;

  constructor(projectFolder: string, sessionId: string, context: Context) {
    this.#spilled = { folder: projectFolder, path: ["tool-outputs", `session-${sessionId}`] };
    this.#context = context;
  }

  call(call: JsonObject): Item[] {
    const input = asObject(call.args);
    if (call.name === "write_todos") return [todosOf(asObjects(input.todos), "description")];
    if (call.name === "exit_plan_mode") return this.#plan.proposed();
    if (call.name === "ask_user") {
      return asObjects(input.questions).map(({ question, options }) => questionOf(question, options));
    }
    const event = callOf(TOOLS, asText(call.id) ?? "", asText(call.name) ?? "", input);
    this.#plan.see(event);
    return [{ event }];
  }

  result(call: JsonObject): Item[] {
    if (!isFinished(call)) return [];
    const id = asText(call.id) ?? "";
    const { output, error, ...other } = asObject(responseOf(call).response);
    const hooked = withoutHooks(asText(output ?? error ?? call.result) ?? stringsOf(other));
    const { own, added } = splitOff(
      hooked.own,
      "--- Newly Discovered Project Context ---",
      "--- End Project Context ---",
    );
    const unsent: Item = { unsent: hooked.added + added };
    switch (call.name) {
      case "write_todos":
        return [{ unsent: stringsOf(call.args) }];
      case "activate_skill":
        return [{ unsent: own }, resultOf(id, { output: "" })];
      case "ask_user": {
        const answers = Object.values(asObject(asObject(jsonIn(own)).answers));
        return [unsent, ...answers.flatMap((answer) => typed(asText(answer), "answer"))];
      }
      case "exit_plan_mode": {
        const feedback = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored/.exec(own)?.[1];
        return call.status === "error" ? [] : [unsent, ...verdictOf(own.startsWith("Plan approved"), feedback)];
      }
    }
    if (call.status === "cancelled" && output === undefined) return [unsent, ...rejectionOf(id)];
    return [unsent, ...this.#outcome(id, call, own)];
  }

  #outcome(id: string, call: JsonObject, seen: string): Item[] {
    const [notice = "", name] = SPILLED.exec(seen) ?? [];
    const { folder, path } = this.#spilled;
    const saved = name && readSideFile(folder, [...path, name], this.#context);
    const text = unwrapped(saved ?? seen.slice(notice.length));
    const isShell = call.name === "run_shell_command";
    const outcome: Outcome = isShell ? shellOutcome(text) : { output: call.agentId ? reportIn(text) : text };
    const skipped: Item[] = [];
    if (name && saved === undefined) {
      // Gemini deletes the file at its next start, but the terminal's copy of a command's output is often whole.
      const displayed = isShell ? (asText(call.resultDisplay) ?? "") : "";
      if (displayed.length > outcome.output.length) outcome.output = displayed;
      else skipped.push({ skipped: "side-file" });
    }
    for (const _ of [...partsOf(call.result), ...partsOf(responseOf(call).parts)].filter(isImage)) {
      skipped.push({ skipped: "image" });
      outcome.output += `\n${IMAGE_NOTE}`;
    }
    return [...skipped, resultOf(id, { ...outcome, failed: outcome.failed || call.status !== "success" })];
  }
}
