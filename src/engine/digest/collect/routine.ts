// Narration is made from a few patterns, in any language: it begins or ends alike, and most of its words never change.
import { thin } from "./bounds.ts";

/** The statements that begin with the same characters, or those that end with them. */
export interface Shape {
  count: number;
}

const SHAPE = { short: 10, long: 18, kept: 1500 };
/** So many make a pattern, a word in this share of them is part of it, and this share of such words makes narration. */
const PATTERN = { least: 4, common: 0.7, fixed: 0.5 };

export class Shapes {
  readonly #shapes = new Map<string, Shape>();

  of(text: string): Shape[] {
    return [...new Set([text.slice(0, SHAPE.short), text.slice(0, SHAPE.long), text.slice(-SHAPE.short)])].map(
      (key) => {
        const shape = this.#shapes.get(key) ?? { count: 0 };
        if (shape.count++ === 0) {
          thin(this.#shapes, SHAPE.kept, ({ count }) => count);
          this.#shapes.set(key, shape);
        }
        return shape;
      },
    );
  }
}

/** 0 for a statement that begins and ends like no other. */
export const commonness = (shapes: Shape[]): number => shapes.reduce((sum, { count }) => sum + Math.log2(count), 0);

/** In scripts that have no spaces, each character counts as a word. */
const wordsOf = (text: string) => new Set(text.match(/[\u0e00-\u0eff\u3040-\u9fff]|[^\s\u0e00-\u0eff\u3040-\u9fff]+/g));

interface Shaped {
  text: string;
  shapes: Shape[];
}

/** Learns the patterns of `samples`, and returns the test for them. */
export function routineOf(samples: Shaped[]): (statement: Shaped) => boolean {
  const patterns = new Map<Shape, { members: number; words: Map<string, number> }>();
  for (const { text, shapes } of samples) {
    for (const shape of shapes.filter(({ count }) => count >= PATTERN.least)) {
      const pattern = patterns.get(shape) ?? { members: 0, words: new Map() };
      patterns.set(shape, pattern);
      pattern.members++;
      for (const word of wordsOf(text)) pattern.words.set(word, (pattern.words.get(word) ?? 0) + 1);
    }
  }
  return ({ text, shapes }) =>
    shapes.some((shape) => {
      const pattern = patterns.get(shape);
      // Of a very common shape only a few samples may be left.
      if (!pattern || (pattern.members < PATTERN.least && shape.count < PATTERN.least ** 3)) return false;
      const words = [...wordsOf(text)];
      const fixed = words.filter((word) => (pattern.words.get(word) ?? 0) >= PATTERN.common * pattern.members);
      return fixed.length >= PATTERN.fixed * words.length;
    });
}
