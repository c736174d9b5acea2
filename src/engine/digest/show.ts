// A stored Digest as its receiver sees it. It came from someone else, so nothing here trusts its shape.
import { inert, oneLine } from "../wording.ts";
import { readFrontMatter, writeFrontMatter } from "./front-matter.ts";
import { code, inline } from "./quoting.ts";
import { searchHint } from "./sections/left-out.ts";

export interface Label {
  handle: string;
  sender?: string | undefined;
  /** True when the store vouches for the sender's name. */
  senderVerified?: boolean | undefined;
}

const NAME_LENGTH = 80;

/** Adds what is not content: the handle and the sender's name. */
export function showDigest(digest: string, { handle, sender: claimed, senderVerified }: Label): string {
  const { fields, body } = readFrontMatter(inert(digest));
  const sender = oneLine(claimed ?? "", NAME_LENGTH) || undefined;
  const from = sender ? ` by ${inline(sender)}${senderVerified ? "" : " (name not verified)"}` : "";
  const [title = ""] = /^# .*\n+/.exec(body) ?? [];
  const rest = body.slice(title.length).replace(`\n${searchHint()}`, () => `\n${searchHint(handle)}`);
  return `${writeFrontMatter({ ...fields, handle, sender })}\n${title}Handed off${from} as ${code(handle)}\n\n${rest}`;
}
