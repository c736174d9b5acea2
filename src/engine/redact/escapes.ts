// Encodings that replace a character here and there: backslashes, percent signs, entities, terminal codes.
import type { Decoded } from "./layers.ts";
import { lineAfter, lineBefore, skip } from "./rules/rule.ts";
import type { Span } from "./spans.ts";

const LETTER_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", e: "\x1b" };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const character = (code: number) => (code <= 0x10ffff ? String.fromCodePoint(code) : "\ufffd");

interface Escape {
  keywords: string[];
  pattern: RegExp;
  decode(escaped: string): string;
}

/** Where several kinds stand together, the earlier one is undone first. */
export const ESCAPES = {
  backslash: {
    keywords: ["\\"],
    pattern: /\\(?:u[\dA-Fa-f]{4}|x[\dA-Fa-f]{2}|033|[nrte"'\\/$!`])/g,
    decode(escaped) {
      if (escaped === "\\033") return "\x1b";
      if (escaped.length > 2) return character(Number.parseInt(escaped.slice(2), 16));
      return LETTER_ESCAPES[escaped.charAt(1)] ?? escaped.charAt(1);
    },
  },
  /** Colour codes, zero-width characters, and the zero bytes of UTF-16 that was read as UTF-8. */
  unseen: {
    keywords: ["\x1b[", "\x1b(", "\0", "\u200b", "\u2060", "\ufeff", "\u00ad"],
    pattern: /\x1b\[[\d;:?]{0,64}[A-Za-z]|\x1b\(B|(?<!\0)\0(?=[^\0]\0|$)|(?<=\0[^\0])\0|[\u200b\u2060\ufeff\u00ad]/g,
    decode: () => "",
  },
  entity: {
    keywords: ["&#", ...Object.keys(ENTITIES).map((name) => `&${name};`)],
    pattern: /&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});/g,
    decode: (escaped) => ENTITIES[escaped.slice(1, -1)] ?? character(Number(`0${escaped.slice(2, -1)}`)),
  },
  percent: {
    keywords: [..."0234567cde", "f0"].map((digits) => `%${digits}`),
    pattern:
      /%[0-7][\dA-Fa-f]|%[CDcd][\dA-Fa-f]%[89ABab][\dA-Fa-f]|%[Ee][\dA-Fa-f](?:%[89ABab][\dA-Fa-f]){2}|%[Ff]0(?:%[89ABab][\dA-Fa-f]){3}/g,
    decode: (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString(),
  },
} satisfies Record<string, Escape>;

export type EscapeName = keyof typeof ESCAPES;

export function undoEscapes(name: EscapeName, source: string): Decoded {
  const { pattern, decode }: Escape = ESCAPES[name];
  const text = source.replace(pattern, decode);
  let origins: Int32Array | undefined;
  /** For each decoded character, where its source starts and ends. Few layers hold a hit, so this waits for one. */
  function trace(): Int32Array {
    const table = new Int32Array(2 * text.length);
    let filled = 0;
    let from = 0;
    const add = (start: number, end: number) => {
      table[filled++] = start;
      table[filled++] = end;
    };
    for (const { 0: escaped, index } of source.matchAll(new RegExp(pattern.source, "g"))) {
      for (; from < index; from++) add(from, from + 1);
      from += escaped.length;
      for (let left = decode(escaped).length; left > 0; left--) add(index, from);
    }
    for (; from < source.length; from++) add(from, from + 1);
    return table;
  }
  return {
    text,
    sourceOf({ start, end }) {
      origins ??= trace();
      return { start: origins[2 * start] as number, end: origins[2 * end - 1] as number };
    },
  };
}

/** Far enough for a label before a value, and for the rest of the value. */
const REACH = { before: 300, after: 4096, coloured: 400 };
const STICKY = Object.fromEntries(
  Object.entries(ESCAPES).map(([name, { pattern }]) => [name, new RegExp(pattern.source, "y")]),
) as Record<EscapeName, RegExp>;
const REST_OF_WORD = /\S*/y;

export const isEscapeAt = (name: EscapeName, text: string, at: number): boolean => skip(STICKY[name], text, at) > at;

/** The stretch of `text` to decode for an escape at `at`. */
export function stretchAround(name: EscapeName, text: string, at: number): Span {
  // Coloured output is coloured on every line, and a label may stand on the line before its value.
  const margin = name === "unseen" ? REACH.coloured : 0;
  const [from, to] = [Math.max(0, at - margin), Math.min(text.length, at + margin)];
  const start = from - lineBefore(text, from, REACH.before).length;
  return { start, end: skip(REST_OF_WORD, text, to + lineAfter(text, to, REACH.after).length) };
}

/** Finds the double-quoted strings of a text from left to right, reading each character once. */
export class Literals {
  readonly #text: string;
  #position = 0;
  #last: Span | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /** The inside of the string that holds `at`, if it is plainly one. */
  around(at: number): Span | undefined {
    const text = this.#text;
    let position = at;
    while (position > this.#position && text.charCodeAt(position - 1) !== NEWLINE) position--;
    for (position = Math.max(position, this.#position); position <= at; position++) {
      const code = text.charCodeAt(position);
      if (code === BACKSLASH) position++;
      if (code !== QUOTE) continue;
      const start = position + 1;
      position = closingQuote(text, start);
      const closed = skip(CLOSES_LITERAL, text, position) > position;
      this.#last = closed ? { start, end: position } : undefined;
    }
    this.#position = position;
    return this.#last && at < this.#last.end ? this.#last : undefined;
  }
}

const [NEWLINE, QUOTE, BACKSLASH] = [10, 34, 92];
const CLOSES_LITERAL = /"(?![^\s,:;)\]}+.])/y;

/** Where the double-quoted string whose inside begins at `start` closes, or else where its line ends. */
export function closingQuote(text: string, start: number): number {
  for (let position = start; position < text.length; position++) {
    const code = text.charCodeAt(position);
    if (code === QUOTE || code === NEWLINE) return position;
    if (code === BACKSLASH) position++;
  }
  return text.length;
}
