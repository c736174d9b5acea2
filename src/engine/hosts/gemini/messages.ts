// Which parts of a user message a person typed. Gemini puts its own text, and tool results, there too.
import type { JsonObject } from "../../transcript/lines.ts";
import { splitOff } from "../excerpts.ts";
import { asObject, asObjects, asText, IMAGE_NOTE } from "../fields.ts";

const HARNESS = /^(?:<session_context>|This is the Gemini CLI\. We are setting up|System: |Please continue\.$)/;
const REFERENCED_FILES = "--- Content from referenced files ---";

export const partsOf = (content: unknown): JsonObject[] =>
  asObjects([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));

export const isImage = (part: JsonObject): boolean => "inlineData" in part || "fileData" in part;

export const textOf = (parts: JsonObject[]): string =>
  parts.flatMap((part) => (isImage(part) ? IMAGE_NOTE : part.thought ? [] : (asText(part.text) ?? []))).join("\n");

export const withoutHooks = (text: string) => splitOff(text, "<hook_context>", "</hook_context>");

/** The summary, if this is the message that a compaction put in place of the earlier ones. */
export function summaryIn({ type, content, displayContent }: JsonObject): string | undefined {
  const parts = type === "user" && !displayContent ? partsOf(content) : [];
  const { own, added } = splitOff(textOf(parts), "<state_snapshot>", "</state_snapshot>");
  return added && /^\s*(?:$|<scratchpad>|```)/.test(own) ? added.trim() : undefined;
}

export function typedText(message: JsonObject): string | undefined {
  if (message.type !== "user" || summaryIn(message)) return undefined;
  const parts = partsOf(message.content);
  const sent = withoutHooks(textOf(parts)).own.trim();
  if (HARNESS.test(sent) || parts.some((part) => part.functionResponse)) return undefined;
  // What was sent can hold files and a command's template; what was displayed is what was typed.
  const text = message.displayContent ? textOf(partsOf(message.displayContent)) : sent.split(REFERENCED_FILES)[0];
  return text?.trim() || undefined;
}

export const responseOf = (call: JsonObject): JsonObject => {
  const responses = partsOf(call.result).map((part) => asObject(part.functionResponse));
  return responses.find(({ id }) => id === call.id) ?? responses[0] ?? {};
};
