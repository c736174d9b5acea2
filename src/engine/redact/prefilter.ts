// The only code that looks at every character. All else runs where this points.

const SHARED_BYTES = 1 << 20;
/** Lets eight bytes be read at the last position. */
const SLACK = 7;
const shared = Buffer.allocUnsafeSlow(SHARED_BYTES);
const sharedView = new DataView(shared.buffer);

/**
 * The low byte of each character, which is much faster to loop over than a string. Other scripts alias to ASCII, so
 * what is found in it must be confirmed in the text. The bytes are valid until the next call.
 */
export function lowBytes(text: string): Buffer {
  const bytes = text.length + SLACK <= SHARED_BYTES ? shared : Buffer.allocUnsafeSlow(text.length + SLACK);
  bytes.write(text, "latin1");
  return bytes;
}

export const viewOf = (bytes: Buffer): DataView =>
  bytes === shared ? sharedView : new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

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
  /** Its fifth to eighth bytes, and which of them it has. They rule out most look-alikes without reading the text. */
  tail: number;
  tailMask: number;
}

/** Setting this bit in each byte makes letters lower case. */
const FOLD = 0x20202020;
const SLOTS = 0x10000;

function gramOf(keyword: string, from: number): number {
  let gram = 0;
  for (let index = 0; index < 4; index++) gram |= (keyword.charCodeAt(from + index) & 255) << (8 * index);
  return gram;
}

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
      const isAscii = /^[\0-~]*$/.test(text);
      const tailMask = isAscii ? gramOf("\xff".repeat(text.length), 4) : 0;
      const keyword = {
        owner,
        text,
        endsWord: written.endsWith("\b"),
        tail: (gramOf(text, 4) | FOLD) & tailMask,
        tailMask,
      };
      const [first, rest] = [text.charAt(0), text.slice(1)];
      const spellings =
        isAscii && text.length > 2
          ? [text]
          : [text, text.toUpperCase(), first.toUpperCase() + rest, first + rest.toUpperCase()];
      for (const slot of new Set(spellings.flatMap(slotsFor))) {
        this.#slots[slot] ||= this.#buckets.push([]) - 1;
        this.#buckets[this.#slots[slot] as number]?.push(keyword);
      }
    }
  }

  /** `bytes` are the low bytes of `text`. `visit` must leave them as they are. */
  search(text: string, bytes: Buffer, visit: (owner: Owner, at: number) => void): void {
    const view = viewOf(bytes);
    for (let from = 0; from < text.length; from += STRETCH) {
      const filled = fillStops(view, from, Math.min(text.length, from + STRETCH), this.#slots, STOPS);
      for (let index = 0; index < filled; index += 2) {
        const at = STOPS[index] as number;
        const tail = view.getInt32(at + 4, true) | FOLD;
        const bucket = this.#buckets[STOPS[index + 1] as number] as Keyword<Owner>[];
        for (let place = 0; place < bucket.length; place++) {
          const keyword = bucket[place] as Keyword<Owner>;
          if ((tail & keyword.tailMask) !== keyword.tail || !standsAt(keyword.text, text, at)) continue;
          if (!(keyword.endsWord && /[a-z]/.test(text.charAt(at + keyword.text.length)))) visit(keyword.owner, at);
        }
      }
    }
  }
}

function slotsFor(keyword: string): number[] {
  const gram = gramOf(keyword, 0);
  if (keyword.length === 1) return Array.from({ length: 256 }, (_, next) => gram | (next << 8));
  if (keyword.length === 2) return [gram];
  // The low bits of a product ignore the fourth byte.
  const hash = Math.imul(gram | FOLD, -0x61c8864f);
  return [keyword.length === 3 ? SLOTS + ((hash << 8) >>> 16) : 2 * SLOTS + (hash >>> 16)];
}

const STRETCH = 4096;
/** Positions and buckets, in one flat list. */
const STOPS = new Int32Array(6 * STRETCH);

/** This repeats the sums of `slotsFor` with their constants, and calls nothing: either would halve its speed. */
function fillStops(view: DataView, from: number, to: number, slots: Uint16Array, stops: Int32Array): number {
  let filled = 0;
  for (let at = from; at < to; at++) {
    const gram = view.getInt32(at, true);
    const hash = Math.imul(gram | 0x20202020, -0x61c8864f);
    const two = slots[gram & 0xffff] as number;
    const three = slots[0x10000 + ((hash << 8) >>> 16)] as number;
    const four = slots[0x20000 + (hash >>> 16)] as number;
    if ((two | three | four) === 0) continue;
    for (let length = 2; length <= 4; length++) {
      stops[filled] = at;
      stops[filled + 1] = length === 2 ? two : length === 3 ? three : four;
      if (stops[filled + 1] !== 0) filled += 2;
    }
  }
  return filled;
}
