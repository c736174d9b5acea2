// Which parts of a user-role message a person typed. Codex puts its own text there too.
import type { JsonObject } from "../../transcript/lines.ts";
import { asObject, asObjects, asText, IMAGE_NOTE } from "../fields.ts";

const IMAGE_WRAPPER = /^<\/?image\b[^\n]*>$/;
const EDITOR_CONTEXT =
  /^# (?:Context from my IDE setup|Files mentioned by the user)[\s\S]*?## My request(?: for Codex)?:/;
const HARNESS_OPENING =
  /^(?:# AGENTS\.md instructions|Warning: (?:apply_patch was requested|The maximum number of unified))/;

/** The first clients wrote model history with no envelope. */
export const responseItemIn = (record: JsonObject): JsonObject | undefined =>
  record.type === "response_item" ? asObject(record.payload) : record.type && !record.payload ? record : undefined;

export const isImage = ({ type }: JsonObject): boolean => type === "input_image" || type === "image";

export const textOf = (content: unknown): string =>
  asText(content) ??
  asObjects(content)
    .flatMap((part) => (isImage(part) ? IMAGE_NOTE : (asText(part.text) ?? [])))
    .join("\n");

/** Older clients do not label the parts, but they wrap each of their own in a tag. */
export function looksLikeHarness(text: string): boolean {
  const tag = /^\s*<([A-Za-z_]+)[ >]/.exec(text)?.[1];
  return tag ? text.includes(`</${tag}`) : HARNESS_OPENING.test(text);
}

export function typedText(item: JsonObject | undefined): string | undefined {
  if (item?.type !== "message" || item.role !== "user") return undefined;
  const kinds = asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds;
  const typed = asObjects(item.content).filter((part, index) => {
    const text = asText(part.text) ?? "";
    const kind = (Array.isArray(kinds) && asText(kinds[index])) || "unknown";
    return !IMAGE_WRAPPER.test(text) && (kind === "unknown" ? !looksLikeHarness(text) : kind.startsWith("user."));
  });
  return textOf(typed).trim().replace(EDITOR_CONTEXT, "").trim() || undefined;
}
