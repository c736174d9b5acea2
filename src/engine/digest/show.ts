// A stored Digest as its receiver sees it. It came from someone else, so nothing here trusts its shape.
import { readDigest } from "../bundle/read.ts";
import { inert, oneLine } from "../wording.ts";
import { withinBytes } from "./budget.ts";
import { readFrontMatter, writeFrontMatter } from "./front-matter.ts";
import { bytes, code, inline } from "./quoting.ts";
import { searchHint } from "./sections/left-out.ts";
import { shrink } from "./shrink.ts";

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

/** The shown Digest within `budgetBytes`. What is least needed goes first, as when it was made. */
export async function digestWithin(received: Label & { path: string }, budgetBytes: number): Promise<string> {
  const digest = await readDigest(received);
  const shown = showDigest(digest, received);
  if (bytes(shown) <= budgetBytes) return shown;
  const added = bytes(shown) - bytes(digest);
  return withinBytes(showDigest(shrink(digest, budgetBytes - added), received), budgetBytes);
}
