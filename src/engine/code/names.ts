// A path or an address in a hand-off is the sender's text, and it stands in sentences of ours that a model may read.
import { oneLine, someOf } from "../wording.ts";

const SHOWN_LENGTH = 200;
const PLAIN = /^[\p{L}\p{M}\p{N}_@+~./-]+$/u;

/** In quotes unless it is one plain word, and never with a line break or a tag. */
export function shownName(name: string): string {
  const line = oneLine(name, SHOWN_LENGTH);
  return PLAIN.test(line) ? line : JSON.stringify(line).replace(/[<＜]/g, "&lt;");
}

export const shownNames = (names: string[]): string => someOf(names.map(shownName));
