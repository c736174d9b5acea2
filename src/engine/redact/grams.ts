// Hashes that find the few places in a text at which a known value may stand: of a few bytes at every third position,
// and of whole stretches.

export const GRAM = 6;
export const STRIDE = 3;

/** The filter starts small enough for the processor's nearest cache, and grows fourfold when it gets crowded. */
const FIRST_WORDS = 1 << 12;
const GRAMS_PER_WORD = 2;

export const gramAt = (view: DataView, at: number): number =>
  Math.imul(view.getInt32(at, true) ^ Math.imul(view.getUint16(at + 4, true), 0x85ebca6b), 0x9e3779b1) >>> 2;

/** A gram's high bits choose a word of the filter, and its low ones two bits there. */
const shiftFor = (words: Int32Array) => Math.clz32(words.length) - 1;
const bitsOf = (gram: number) => (1 << gram) | (1 << (gram >>> 5));

export class GramFilter {
  readonly #all: ReadonlyMap<number, unknown>;
  #words = new Int32Array(FIRST_WORDS);

  /** `all` has each gram as a key by the time that it is added. */
  constructor(all: ReadonlyMap<number, unknown>) {
    this.#all = all;
  }

  add(gram: number): void {
    if (this.#all.size <= GRAMS_PER_WORD * this.#words.length) {
      (this.#words[gram >>> shiftFor(this.#words)] as number) |= bitsOf(gram);
      return;
    }
    this.#words = new Int32Array(4 * this.#words.length);
    for (const each of this.#all.keys()) this.add(each);
  }

  candidates(view: DataView, length: number): number[] {
    const positions: number[] = [];
    const words = this.#words;
    const shift = shiftFor(words);
    for (let at = 0; at + GRAM <= length; at += STRIDE) {
      const gram = gramAt(view, at);
      if ((bitsOf(gram) & ~(words[gram >>> shift] as number)) === 0) positions.push(at);
    }
    return positions;
  }
}

const BASE = 0x01000193;

const extended = (hash: number, code: number) => (Math.imul(hash, BASE) + code) | 0;

const keyOf = (length: number, hash: number) => `${length} ${hash | 0}`;

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = extended(hash, text.charCodeAt(at));
  return hash;
}

/** A number that V8 keeps without allocating. */
export const smallHash = (text: string): number => hashOf(text) & 0x3fffffff;

/** What `StretchHashes` gives for a stretch that is this text. */
export const hashOfWhole = (text: string): string => keyOf(text.length, hashOf(text));

/** For each length, the hash of that much of `text`, and `BASE` to that power. */
function tablesOf(text: string) {
  const upTo = new Int32Array(text.length + 1);
  const powers = new Int32Array(text.length + 1).fill(1, 0, 1);
  for (let at = 0; at < text.length; at++) {
    upTo[at + 1] = extended(upTo[at] as number, text.charCodeAt(at));
    powers[at + 1] = Math.imul(powers[at] as number, BASE);
  }
  return { upTo, powers };
}

/** Tells stretches of one text apart by length and hash. Only the first takes time. */
export class StretchHashes {
  readonly #text: string;
  #tables: ReturnType<typeof tablesOf> | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  of(start: number, end: number): string {
    this.#tables ??= tablesOf(this.#text);
    const { upTo, powers } = this.#tables;
    const before = Math.imul(upTo[start] as number, powers[end - start] as number);
    return keyOf(end - start, (upTo[end] as number) - before);
  }
}
