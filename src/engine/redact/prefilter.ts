// The only code that looks at every character. All else runs where this points.

const SHARED_BYTES = 1 << 20;
let shared: Buffer | undefined;

/**
 * The low byte of each character, which is much faster to loop over than a string. Other scripts alias to ASCII, so
 * what is found in it must be confirmed in the text. The bytes are valid until the next call.
 */
export function lowBytes(text: string): Buffer {
  shared ??= Buffer.allocUnsafeSlow(SHARED_BYTES);
  const bytes = text.length <= SHARED_BYTES ? shared : Buffer.allocUnsafeSlow(text.length);
  bytes.write(text, "latin1");
  return bytes;
}

const byteTable = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));

const IN_RUN = byteTable(/[\w+/-]/);
const IS_LOWER = byteTable(/[a-z]/);
const IS_DIGIT = byteTable(/\d/);
const IS_UPPER = byteTable(/[A-Z]/);

export const MIN_RUN_LENGTH = 16;

/** Names and paths change case once a word. What is random or encoded does so every few characters. */
function isBusy(bytes: Uint8Array, start: number, end: number): boolean {
  let changes = 0;
  let digits = 0;
  let longestPart = 0;
  for (let index = start + 1, part = 0; index < end; index++) {
    const byte = bytes[index] as number;
    const previous = bytes[index - 1] as number;
    const digit = IS_DIGIT[byte] as number;
    digits += digit;
    changes += (digit ^ (IS_DIGIT[previous] as number)) | ((IS_UPPER[byte] as number) & (IS_LOWER[previous] as number));
    part = digit | (IS_UPPER[byte] as number) | (IS_LOWER[byte] as number) ? part + 1 : 0;
    if (part > longestPart) longestPart = part;
  }
  return (
    digits >= 6 || changes * 6 >= end - start || changes >= 10 || (longestPart >= 20 && changes * 8 >= longestPart)
  );
}

/** The start and end of each long run of token characters that could be random or encoded, in one flat list. */
export function longRuns(bytes: Uint8Array, length: number): number[] {
  const runs: number[] = [];
  for (let start = 0; start + MIN_RUN_LENGTH <= length; ) {
    // Looking from the far end skips most characters.
    let probe = start + MIN_RUN_LENGTH - 1;
    while (probe >= start && IN_RUN[bytes[probe] as number]) probe--;
    if (probe < start) {
      probe = start + MIN_RUN_LENGTH;
      while (probe < length && IN_RUN[bytes[probe] as number]) probe++;
      if (isBusy(bytes, start, probe)) runs.push(start, probe);
    }
    start = probe + 1;
  }
  return runs;
}

interface Keyword<Owner> {
  owner: Owner;
  text: string;
  endsWord: boolean;
}

const lowByteSpellings = (keyword: string) =>
  new Set(
    /[^\0-~]/.test(keyword)
      ? [keyword, keyword.toUpperCase(), keyword.charAt(0).toUpperCase() + keyword.slice(1)]
      : [keyword],
  );
const folded = (byte: number) => (IS_UPPER[byte] ? byte | 32 : byte);

/** Finds any number of keywords in one pass, in any case: an Aho-Corasick automaton over low bytes. */
export class Keywords<Owner> {
  readonly #columnOf = new Uint8Array(256);
  /** The next state by state and column. A state is the offset of its row, and odd if keywords end there. */
  readonly #next: Int32Array;
  readonly #ending = new Map<number, Keyword<Owner>[]>();

  constructor(entries: [keyword: string, owner: Owner][]) {
    const spelled = entries.flatMap(([written, owner]) => {
      const keyword = { owner, text: written.replace("\b", "").toLowerCase(), endsWord: written.endsWith("\b") };
      return [...lowByteSpellings(keyword.text)].map((text) => ({ keyword, bytes: Buffer.from(text, "latin1") }));
    });
    let columns = 1;
    for (const { bytes } of spelled) for (const byte of bytes) this.#columnOf[folded(byte)] ||= columns++;
    for (let byte = 65; byte <= 90; byte++) this.#columnOf[byte] = this.#columnOf[byte | 32] as number;
    const width = columns + (columns & 1);

    interface Node {
      row: number;
      children: Map<number, Node>;
      ending: Keyword<Owner>[];
    }
    let rows = 0;
    const newNode = (): Node => ({ row: rows++ * width, children: new Map(), ending: [] });
    const root = newNode();
    for (const { keyword, bytes } of spelled) {
      let node = root;
      for (const byte of bytes) {
        const column = this.#columnOf[byte] as number;
        const child = node.children.get(column) ?? newNode();
        node.children.set(column, child);
        node = child;
      }
      node.ending.push(keyword);
    }

    // Breadth first, each row starts as a copy of the row of its longest proper suffix.
    const next = new Int32Array(rows * width);
    const queue = [{ node: root, suffix: 0 }];
    for (const { node, suffix } of queue) {
      next.copyWithin(node.row, suffix, suffix + width);
      node.children.forEach((child, column) => {
        const childSuffix = (next[node.row + column] as number) & ~1;
        const ending = child.ending.concat(this.#ending.get(childSuffix) ?? []);
        if (ending.length > 0) this.#ending.set(child.row, ending);
        next[node.row + column] = child.row | Number(ending.length > 0);
        queue.push({ node: child, suffix: childSuffix });
      });
    }
    this.#next = next;
  }

  /** `bytes` are the low bytes of `text`. They are done with before `visit` is first called. */
  search(text: string, bytes: Uint8Array, visit: (owner: Owner, at: number) => void): void {
    const stops = stopsOf(bytes, text.length, this.#next, this.#columnOf);
    for (let index = 0; index < stops.length; index += 2) {
      const end = stops[index] as number;
      for (const keyword of this.#ending.get(stops[index + 1] as number) ?? []) {
        if (keyword.endsWord && IS_LOWER[text.charCodeAt(end)]) continue;
        const at = end - keyword.text.length;
        // An ASCII keyword must end in ASCII, and one in another script must not.
        if (text.charCodeAt(end - 1) >> 8 === keyword.text.charCodeAt(keyword.text.length - 1) >> 8)
          visit(keyword.owner, at);
      }
    }
  }
}

function stopsOf(bytes: Uint8Array, length: number, next: Int32Array, columnOf: Uint8Array): number[] {
  const stops: number[] = [];
  for (let index = 0, state = 0; index < length; index++) {
    state = next[state + (columnOf[bytes[index] as number] as number)] as number;
    if (state & 1) stops.push(index + 1, --state);
  }
  return stops;
}
