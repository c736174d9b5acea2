import { readFrontMatter, writeFrontMatter } from "./front-matter.ts";

export interface Label {
  handle: string;
  sender?: string | undefined;
}

/** Adds what is not content: the handle and the sender's name. */
export function showDigest(digest: string, { handle, sender }: Label): string {
  const { fields, body } = readFrontMatter(digest);
  return `${writeFrontMatter({ ...fields, handle, sender })}\n${body}`;
}
