import type { Redaction } from "./redactor.ts";
import { detached, type Hit, type Span, within } from "./spans.ts";

const OPENING = "[redacted:";
const PLACEHOLDER = /\[redacted:[a-z][a-z\d-]{0,39}#(\d{1,9})\]/g;

const placeholdersIn = (text: string) => (text.includes(OPENING) ? [...text.matchAll(PLACEHOLDER)] : []);

export const lastNumberIn = (text: string): number =>
  placeholdersIn(text).reduce((last, [, number]) => Math.max(last, Number(number)), 0);

/** The same length of text with each placeholder blanked, since the name of a rule would read as a label. */
export const withBlankPlaceholders = (text: string): string =>
  text.includes(OPENING) ? text.replace(PLACEHOLDER, ({ length }) => `${OPENING.padEnd(length - 1, ".")}]`) : text;

/** Cuts `hits` around the placeholders that `text` already has. */
export function aroundPlaceholders(text: string, hits: Hit[]): Hit[] {
  const free: Span[] = [{ start: 0, end: text.length }];
  for (const { 0: placeholder, index } of hits.length > 0 ? placeholdersIn(text) : []) {
    (free.at(-1) as Span).end = index;
    free.push({ start: index + placeholder.length, end: text.length });
  }
  return free.length === 1 ? hits : within(hits, free);
}

/** Gives each value its placeholder, numbered by first appearance. */
export class Placeholders {
  readonly #given = new Map<string, Redaction>();
  #lastNumber = 0;

  /** Leaves the numbers of an earlier hand-off's placeholders to them. */
  inherit(lastNumber: number): void {
    this.#lastNumber = Math.max(this.#lastNumber, lastNumber);
  }

  for({ value, rule }: Hit, place: string): string {
    let redaction = this.#given.get(value);
    if (!redaction) {
      redaction = { placeholder: `${OPENING}${rule}#${++this.#lastNumber}]`, rule, count: 0, place };
      this.#given.set(detached(value), redaction);
    }
    redaction.count++;
    return redaction.placeholder;
  }

  given(): Redaction[] {
    return [...this.#given.values()].map((redaction) => ({ ...redaction }));
  }
}
