// Finds the few places in a text at which a known value may stand, by a hash of a few bytes at every third position.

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
