// OpenCode's tools as neutral events.
import { join, win32 } from "node:path";
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import {
  callOf,
  PlanDraft,
  questionOf,
  rejectionOf,
  resultOf,
  type ToolTable,
  todosOf,
  typed,
  verdictOf,
} from "../calls.ts";
import { splitOff } from "../excerpts.ts";
import { asInteger, asObject, asObjects, asText, IMAGE_NOTE } from "../fields.ts";
import { readSideFile } from "../files.ts";
import { dataFolder } from "./command.ts";

const TOOLS: ToolTable = {
  bash: { shell: "command" },
  read: { read: "filePath" },
  write: { edit: "filePath", after: "content" },
  edit: { edit: "filePath", before: "oldString", after: "newString" },
  apply_patch: { patch: "patchText" },
  patch: { patch: "patchText" },
  glob: "search",
  grep: "search",
  list: "search",
  task: "subagent",
};

const REJECTED = /^(?:Error: )?The user (?:rejected permission|dismissed|has specified a rule)/;
const FEEDBACK = /with the following feedback: ([\s\S]+)/;

export const isFinished = ({ state }: JsonObject): boolean =>
  /^(?:completed|error)$/.test(String(asObject(state).status));

export class Tools {
  readonly #plan = new PlanDraft();
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  call({ tool, callID, state }: JsonObject): Item[] {
    const input = asObject(asObject(state).input);
    if (tool === "todowrite") return [todosOf(asObjects(input.todos), "content")];
    if (tool === "plan_exit") return this.#plan.proposed();
    if (tool === "question")
      return asObjects(input.questions).map(({ question, options }) => questionOf(question, options));
    const event = callOf(TOOLS, asText(callID) ?? "", asText(tool) ?? "", input);
    this.#plan.see(event);
    return [{ event }];
  }

  result(part: JsonObject): Item[] {
    if (!isFinished(part)) return [];
    const id = asText(part.callID) ?? "";
    const state = asObject(part.state);
    const metadata = asObject(state.metadata);
    const failed = state.status === "error";
    const seen = asText(failed ? state.error : state.output) ?? "";
    switch (part.tool) {
      case "todowrite":
        return [{ unsent: seen }];
      case "plan_exit":
        return verdictOf(!failed);
      case "question":
        return [metadata.answers ?? []].flat().flatMap((answer) => typed([answer].flat().join("\n"), "answer"));
      case "skill":
        return [{ unsent: seen }, resultOf(id, { output: "", failed })];
    }
    if (failed && REJECTED.test(seen)) return rejectionOf(id, FEEDBACK.exec(seen)?.[1]);

    const spilled = asText(metadata.outputPath);
    const folder = join(dataFolder(this.#context), "tool-output");
    const saved = spilled && readSideFile(folder, [win32.basename(spilled)], this.#context);
    // Reading a file brings along the instruction files near it.
    const { own, added } = splitOff(saved ?? seen, "<system-reminder>", "</system-reminder>");
    const images = asObjects(state.attachments);
    const report = part.tool === "task" && splitOff(own, "<task_result>", "</task_result>").added.trim();
    const output = [report || own, ...images.map(() => IMAGE_NOTE)].join("\n");
    return [
      { unsent: added },
      ...images.map((): Item => ({ skipped: "image" })),
      ...(spilled && saved === undefined ? [{ skipped: "side-file" } as const] : []),
      // A command that was killed has a null exit code.
      resultOf(id, { output, exitCode: asInteger(metadata.exit), failed: failed || metadata.exit === null }),
    ];
  }
}
