// Tool output is most of a transcript, and `JSON.stringify` copies it a character at a time. Escaping its UTF-8 four
// bytes at a time gives the same bytes in half the time.

/** What JSON writes for each ASCII character. */
const ESCAPES = Array.from({ length: 128 }, (_, code) => JSON.stringify(String.fromCharCode(code)).slice(1, -1));

/** The plain bytes wait this far ahead, where escaping cannot catch up: `\u0000` is five longer than what it stands for. */
const leadFor = (text: string) => 5 * text.length + 4;

export const roomToEscape = (text: string): number => leadFor(text) + 3 * text.length + 4;

/** How U+FFFD opens, which UTF-8 has in place of half a surrogate pair. */
const OPENS_REPLACEMENT = 0xef;

/** Writes `text` at `at` as JSON has it between quotes, and returns where it ends. */
export function writeEscaped(text: string, target: Buffer, at: number): number {
  const start = at + leadFor(text);
  const end = start + target.write(text, start);
  if (target.subarray(start, end).includes(OPENS_REPLACEMENT) && !text.isWellFormed())
    return at + target.write(JSON.stringify(text).slice(1, -1), at);
  return escapeForward(new DataView(target.buffer, target.byteOffset, target.length), start, end, at);
}

/** Its lowest bit is the top bit of the first byte that is a control character, a quote or a backslash. */
const specialIn = (word: number) =>
  (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & -0x7f7f7f80;

function escapeForward(view: DataView, start: number, end: number, at: number): number {
  // A control character at the end stops the inner loop, which then needs no other test.
  view.setUint8(end, 0);
  for (let from = start, to = at; ;) {
    let word = view.getInt32(from, true);
    for (; specialIn(word) === 0; word = view.getInt32(from, true)) {
      view.setInt32(to, word, true);
      from += 4;
      to += 4;
    }
    view.setInt32(to, word, true);
    const special = specialIn(word);
    const plain = (31 - Math.clz32(special & (0 - special))) >> 3;
    from += plain;
    to += plain;
    if (from === end) return to;
    const escaped = ESCAPES[view.getUint8(from++)] as string;
    for (let index = 0; index < escaped.length; index++) view.setUint8(to++, escaped.charCodeAt(index));
  }
}
