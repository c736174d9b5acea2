// Where a name starts and ends, in any script.
import { UNSPACED_NAME } from "../judge/names.ts";
import type { Span } from "../spans.ts";
import { skip } from "./rule.ts";

export interface Name extends Span {
  name: string;
}

const MAX_NAME_LENGTH = 80;
const MAX_QUALIFIER_LENGTH = 19;
const [SPACE, FULL_STOP] = [32, 46];
/** From Thai on, scripts set no spaces between words. */
const FIRST_UNSPACED = 0xe00;
const IN_ASCII_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));

const inName = (code: number) =>
  code < 128 ? IN_ASCII_NAME[code] === 1 : (code >= 0xc0 && code < FIRST_UNSPACED) || code >> 8 === 0x1e;

export function startOfName(text: string, at: number, reach = MAX_NAME_LENGTH): number {
  const least = Math.max(0, at - reach);
  let start = at;
  while (start > least && inName(text.charCodeAt(start - 1))) start--;
  return start;
}

export function wordBefore(text: string, start: number): string {
  if (start === 0 || text.charCodeAt(start - 1) !== SPACE) return "";
  return text.slice(startOfName(text, start - 1, MAX_QUALIFIER_LENGTH), start - 1);
}

/** The whole name around a keyword. */
export function nameAt(text: string, at: number): Name {
  let start = at;
  let end = at;
  if (!inName(text.charCodeAt(at))) end = skip(UNSPACED_NAME, text, at);
  else {
    start = startOfName(text, at);
    const most = Math.min(text.length, at + MAX_NAME_LENGTH);
    while (end < most && inName(text.charCodeAt(end))) end++;
    while (text.charCodeAt(end - 1) === FULL_STOP) end--;
  }
  return { start, end, name: text.slice(start, end) };
}
