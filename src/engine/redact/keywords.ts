// Finds hundreds of keywords in one pass, in any case. A sieve passes about one position in fifty, and only those are
// compared. The sieve is the shift-and method over pairs of bytes: unlike an automaton it needs no time to build.
import { viewOf } from "./prefilter.ts";

interface Keyword<Owner> {
  owner: Owner;
  text: string;
  endsWord: boolean;
  /** Its first eight bytes, and which of them it has. They rule out most look-alikes without reading the text. */
  head: number;
  headMask: number;
  tail: number;
  tailMask: number;
}

/** Setting this bit in each byte makes letters lower case. */
const FOLD = 0x20202020;
/** The sieve's state has a byte for each of a keyword's first four pairs, and in it a bit for each group of keywords. */
const PAIRS = 4;
const GROUPS = 8;
const STRETCH = 1 << 14;
const STOPS = new Int32Array(STRETCH + 2 * PAIRS);

/** Short keywords are grouped by length, since the pairs that they lack must pass. Long ones go by their initial. */
const groupOf = (text: string) =>
  text.length <= PAIRS ? text.length - 1 : PAIRS + (text.charCodeAt(0) % (GROUPS - PAIRS));
const bitOf = (group: number, pair: number) => 1 << (GROUPS * (PAIRS - 1 - pair) + group);
const pairCount = (length: number) => Math.max(1, Math.min(PAIRS, length - 1));

function bitsOfLackingPairs(): number {
  let bits = 0;
  for (let length = 1; length <= PAIRS; length++) {
    for (let pair = pairCount(length); pair < PAIRS; pair++) bits |= bitOf(length - 1, pair);
  }
  return bits;
}

/** The low bytes of four characters, as `search` reads them. Past the end they are zero. */
const wordOf = (text: string, from: number) =>
  (text.charCodeAt(from) & 255) |
  ((text.charCodeAt(from + 1) & 255) << 8) |
  ((text.charCodeAt(from + 2) & 255) << 16) |
  (text.charCodeAt(from + 3) << 24);

const maskOf = (bytes: number) => (bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1);
const ASCII = /^[\0-~]*$/;

export class Keywords<Owner> {
  readonly #sieve = new Int32Array(0x10000).fill(~bitsOfLackingPairs());
  /** For each opening pair, the number of its list in `#lists`. */
  readonly #openings = new Uint16Array(0x10000);
  readonly #lists: Keyword<Owner>[][] = [[]];

  add(written: string, owner: Owner): void {
    const endsWord = written.endsWith("\b");
    const text = (endsWord ? written.slice(0, -1) : written).toLowerCase();
    // Only ASCII letters differ from their capitals in one bit.
    const compared = ASCII.test(text) ? text.length : 0;
    const headMask = maskOf(compared);
    const tailMask = maskOf(compared - 4);
    const head = (wordOf(text, 0) | FOLD) & headMask;
    const tail = (wordOf(text, 4) | FOLD) & tailMask;
    const keyword = { owner, text, endsWord, head, headMask, tail, tailMask };
    const upper = text.toUpperCase();
    const group = groupOf(text);
    for (let pair = 0; pair < pairCount(text.length); pair++) {
      const bit = bitOf(group, pair);
      const opened = pair === 0 ? keyword : undefined;
      const small = text.charCodeAt(pair) & 255;
      const capital = upper.charCodeAt(pair) & 255;
      if (text.length > 1) {
        this.#mark(small, capital, text.charCodeAt(pair + 1) & 255, bit, opened);
        this.#mark(small, capital, upper.charCodeAt(pair + 1) & 255, bit, opened);
      } else for (let next = 0; next < 256; next++) this.#mark(small, capital, next, bit, opened);
    }
  }

  #mark(small: number, capital: number, next: number, bit: number, opened: Keyword<Owner> | undefined): void {
    (this.#sieve[small | (next << 8)] as number) &= ~bit;
    (this.#sieve[capital | (next << 8)] as number) &= ~bit;
    if (!opened) return;
    this.#list(small | (next << 8), opened);
    if (capital !== small) this.#list(capital | (next << 8), opened);
  }

  #list(opening: number, keyword: Keyword<Owner>): void {
    this.#openings[opening] ||= this.#lists.push([]) - 1;
    const list = this.#lists[this.#openings[opening] as number] as Keyword<Owner>[];
    if (list[list.length - 1] !== keyword) list.push(keyword);
  }

  /** `bytes` are the low bytes of `text`. `visit` must leave them as they are. */
  search(text: string, bytes: Buffer, visit: (owner: Owner, at: number) => void): void {
    const view = viewOf(bytes);
    const { length } = text;
    for (let from = 0; from < length; from += STRETCH) {
      const to = Math.min(length, from + STRETCH);
      const stops = sift(view, from, to, this.#sieve);
      for (let stop = 0; stop < stops; stop++) {
        const at = STOPS[stop] as number;
        if (at >= to) break;
        const head = view.getInt32(at, true);
        const tail = view.getInt32(at + 4, true);
        const list = this.#lists[this.#openings[head & 0xffff] as number] as Keyword<Owner>[];
        for (let place = 0; place < list.length; place++) {
          const keyword = list[place] as Keyword<Owner>;
          if (((head | FOLD) & keyword.headMask) !== keyword.head) continue;
          if (((tail | FOLD) & keyword.tailMask) === keyword.tail && standsAt(keyword, text, at))
            visit(keyword.owner, at);
        }
      }
    }
  }
}

function standsAt({ text: keyword, endsWord }: Keyword<unknown>, text: string, at: number): boolean {
  const end = at + keyword.length;
  if (end > text.length) return false;
  const next = endsWord && end < text.length ? text.charCodeAt(end) : 0;
  if (next >= 97 && next <= 122) return false;
  for (let index = at; index < end; index++) {
    const code = text.charCodeAt(index);
    if (code > 127) return text.slice(at, end).toLowerCase() === keyword;
    if ((code >= 65 && code <= 90 ? code | 32 : code) !== keyword.charCodeAt(index - at)) return false;
  }
  return true;
}

/**
 * Fills `STOPS` with the positions at which a keyword may start, four bytes at a time. It spells out its constants (8
 * groups, 4 pairs) and calls nothing: either would halve its speed.
 */
function sift(view: DataView, from: number, to: number, sieve: Int32Array): number {
  let filled = 0;
  let carried = 0xffffff;
  const end = (to + 3) | 0;
  for (let at = from, word = view.getInt32(at, true); at < end; at = (at + 4) | 0) {
    const next = view.getInt32((at + 4) | 0, true);
    const second = sieve[(word >> 8) & 0xffff] as number;
    const third = sieve[word >>> 16] as number;
    const fourth = sieve[(word >>> 24) | ((next & 255) << 8)] as number;
    let open = ~(carried | (sieve[word & 0xffff] as number) | (second << 8) | (third << 16) | (fourth << 24));
    carried = (second >>> 24) | (third >>> 16) | (fourth >>> 8);
    word = next;
    while (open !== 0) {
      const byte = (31 - Math.clz32(open & (0 - open))) >> 3;
      STOPS[filled++] = at - 3 + byte;
      open &= -256 << (8 * byte);
    }
  }
  return filled;
}
