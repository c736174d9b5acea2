// What the text of a `user` record is. Much of it was not typed by anybody.
import type { JsonObject } from "../../transcript/lines.ts";
import { INTERRUPTED } from "../calls.ts";
import { asObject, asObjects, asText, IMAGE_NOTE } from "../fields.ts";

export type UserText =
  { kind: "typed" | "notice" | "shell-command" | "shell-output"; text: string } | { kind: "harness" };

const HARNESS_TAG = /^<(?:local-command-|command-(?:stdout|stderr)|[\w-]+-hook>|user-memory-input>)/;
const HOOK_OUTPUT = /^(?:Operation stopped by hook: |\w+ hook (?:feedback|error):)/;
const HARNESS_BLOCK = /(?:^|\n{1,2})<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>/g;

/** Hosts write content as a string or as blocks. */
export const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : asObjects(content);

export const contentOf = (record: JsonObject): JsonObject[] => blocksOf(asObject(record.message).content);

export const isImage = (block: JsonObject): boolean => block.type === "image" || block.type === "document";

export function textOf(blocks: JsonObject[]): string {
  let whole: string | undefined;
  for (const block of blocks) {
    const text = isImage(block) ? IMAGE_NOTE : asText(block.text);
    if (text !== undefined) whole = whole === undefined ? text : `${whole}\n${text}`;
  }
  return whole ?? "";
}

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined;
}

/** Splits off the blocks that the harness adds to prompts and results. They can quote instruction files. */
export function withoutHarness(text: string): { own: string; harness: string } {
  if (!text.includes("</system-reminder>") && !text.includes("</ide_")) return { own: text, harness: "" };
  const parts = { own: "", harness: "" };
  const unclosed = new Set<string>();
  let from = 0;
  for (const { index, 1: tag = "" } of text.matchAll(HARNESS_BLOCK)) {
    if (index < from || unclosed.has(tag)) continue;
    const close = text.indexOf(`</${tag}>`, index);
    if (close < 0) unclosed.add(tag);
    else {
      parts.own += text.slice(from, index);
      from = close + tag.length + 3;
      parts.harness += text.slice(index, from);
    }
  }
  return { own: parts.own + text.slice(from), harness: parts.harness };
}

const AROUND_SUMMARY =
  /^This session is being continued from a previous[^\n]*|\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from where)[\s\S]*/g;

/** Around a compaction's summary the client puts orders to the model, and the path of the session's own file. */
export const summaryIn = (text: string): string => text.replace(AROUND_SUMMARY, "").trim();

export function classify(own: string): UserText {
  const text = own.trim();
  if (!text || HARNESS_TAG.test(text) || HOOK_OUTPUT.test(text)) return { kind: "harness" };
  if (text.startsWith("[Request interrupted")) return { kind: "notice", text: INTERRUPTED };
  if (/^<\w+-notification>/.test(text)) {
    const report = [between(text, "summary"), between(text, "result")].filter(Boolean).join("\n\n");
    return { kind: "notice", text: report || "A background task ended." };
  }
  if (text.startsWith("<bash-input>")) return { kind: "shell-command", text: between(text, "bash-input") ?? "" };
  if (/^<bash-std(?:out|err)>/.test(text)) {
    const output = [between(text, "bash-stdout"), between(text, "bash-stderr")].filter(Boolean).join("\n");
    return { kind: "shell-output", text: output };
  }
  if (/^<command-(?:name|message)>/.test(text)) return slashCommand(text);
  return { kind: "typed", text };
}

/** A command that prompts the model leads with its message. The client's own, such as /cost, ask nothing. */
function slashCommand(text: string): UserText {
  const [name, typed] = [between(text, "command-name"), between(text, "command-args")];
  if (!name || !(typed || text.startsWith("<command-message>"))) return { kind: "harness" };
  return { kind: "typed", text: typed ? `${name} ${typed}` : name };
}

/** The words of a record that a person typed as a prompt. */
export function typedText(record: JsonObject): string | undefined {
  if (record.type !== "user" || record.isMeta || record.isCompactSummary) return undefined;
  const said = classify(withoutHarness(textOf(contentOf(record))).own);
  return said.kind === "typed" ? said.text : undefined;
}

/** What the user typed mid-turn, if this record is the attachment that delivered it. */
export function queuedCommand(record: JsonObject): string | undefined {
  const { type, prompt, isMeta } = asObject(record.attachment);
  return type === "queued_command" && !isMeta ? textOf(blocksOf(prompt)) : undefined;
}
