// The only code that looks at every character. All else runs where this points.

const SHARED_BYTES = 1 << 20;
/** Lets four bytes be read at the last position. */
const SLACK = 3;
let shared: Buffer | undefined;

/**
 * The low byte of each character, which is much faster to loop over than a string. Other scripts alias to ASCII, so
 * what is found in it must be confirmed in the text. The bytes are valid until the next call.
 */
export function lowBytes(text: string): Buffer {
  shared ??= Buffer.allocUnsafeSlow(SHARED_BYTES);
  const bytes = text.length + SLACK <= SHARED_BYTES ? shared : Buffer.allocUnsafeSlow(text.length + SLACK);
  bytes.write(text, "latin1");
  return bytes;
}

export const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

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

const SLOTS = 0x10000;

function standsAt(keyword: string, text: string, at: number): boolean {
  for (let index = 0; index < keyword.length; index++) {
    const code = text.charCodeAt(at + index);
    if (code > 127) return text.slice(at, at + keyword.length).toLowerCase() === keyword;
    if ((IS_UPPER[code] ? code | 32 : code) !== keyword.charCodeAt(index)) return false;
  }
  return true;
}

/**
 * Finds any number of keywords in one pass, in any case. The first two, three and four bytes at each position are
 * looked up in a table each. Unlike an automaton's steps these do not wait for one another, and need no building.
 */
export class Keywords<Owner> {
  /** Three tables in one. A slot holds the number of a bucket. */
  readonly #slots = new Uint16Array(3 * SLOTS);
  readonly #buckets: Keyword<Owner>[][] = [[]];

  constructor(entries: [keyword: string, owner: Owner][]) {
    for (const [written, owner] of entries) {
      const text = written.replace("\b", "").toLowerCase();
      const keyword = { owner, text, endsWord: written.endsWith("\b") };
      const [first, rest] = [text.charAt(0), text.slice(1)];
      const spellings = [text, text.toUpperCase(), first.toUpperCase() + rest, first + rest.toUpperCase()];
      for (const slot of new Set(spellings.flatMap(slotsFor))) {
        this.#slots[slot] ||= this.#buckets.push([]) - 1;
        this.#buckets[this.#slots[slot] as number]?.push(keyword);
      }
    }
  }

  /** `bytes` are the low bytes of `text`. They are done with before `visit` is first called. */
  search(text: string, bytes: Buffer, visit: (owner: Owner, at: number) => void): void {
    const stops = stopsOf(viewOf(bytes), text.length, this.#slots);
    for (let index = 0; index < stops.length; index += 2) {
      const at = stops[index] as number;
      for (const { owner, text: keyword, endsWord } of this.#buckets[stops[index + 1] as number] as Keyword<Owner>[]) {
        if (standsAt(keyword, text, at) && !(endsWord && IS_LOWER[text.charCodeAt(at + keyword.length)]))
          visit(owner, at);
      }
    }
  }
}

function slotsFor(keyword: string): number[] {
  let gram = 0;
  for (let index = 0; index < 4; index++) gram |= (keyword.charCodeAt(index) & 255) << (8 * index);
  if (keyword.length === 1) return Array.from({ length: 256 }, (_, next) => gram | (next << 8));
  if (keyword.length === 2) return [gram];
  // Setting one bit in each byte makes letters lower case. The low bits of a product ignore the fourth byte.
  const hash = Math.imul(gram | 0x20202020, -0x61c8864f);
  return [keyword.length === 3 ? SLOTS + ((hash << 8) >>> 16) : 2 * SLOTS + (hash >>> 16)];
}

/** Positions and buckets, in one flat list. It repeats the sums of `slotsFor`, since a call here halves the speed. */
function stopsOf(view: DataView, length: number, slots: Uint16Array): number[] {
  const stops: number[] = [];
  for (let at = 0; at < length; at++) {
    const gram = view.getInt32(at, true);
    const hash = Math.imul(gram | 0x20202020, -0x61c8864f);
    const two = slots[gram & 0xffff] as number;
    const three = slots[0x10000 + ((hash << 8) >>> 16)] as number;
    const four = slots[0x20000 + (hash >>> 16)] as number;
    if ((two | three | four) === 0) continue;
    if (two) stops.push(at, two);
    if (three) stops.push(at, three);
    if (four) stops.push(at, four);
  }
  return stops;
}
