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

function escapeForward(view: DataView, start: number, end: number, at: number): number {
  let to = at;
  for (let from = start; from < end; ) {
    const word = view.getInt32(from, true);
    view.setInt32(to, word, true);
    // Its lowest bit is the top bit of the first byte that is a control character, a quote or a backslash.
    const special =
      ((word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) &
      ~word &
      -0x7f7f7f80;
    if (special === 0 && from + 4 <= end) {
      from += 4;
      to += 4;
      continue;
    }
    const plain = Math.min(end - from, special === 0 ? 4 : (31 - Math.clz32(special & (0 - special))) >> 3);
    from += plain;
    to += plain;
    if (from === end) break;
    const escaped = ESCAPES[view.getUint8(from++)] as string;
    for (let index = 0; index < escaped.length; index++) view.setUint8(to++, escaped.charCodeAt(index));
  }
  return to;
}
