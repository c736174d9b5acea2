// JSON is scanned as text, so that a key labels its value as it would anywhere. This keeps the result valid.
import { closingQuote } from "./escapes.ts";
import { matchAt, skip } from "./rules/rule.ts";
import { type Hit, mergeHits, type Span, within } from "./spans.ts";

/** A hit on a number, whose placeholder needs quotes. */
export type Cut = Hit & { quoted?: boolean };

const TOKEN = /"|-?\d[\d.eE+-]*/g;
const ESCAPE = /\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)/y;

export function isJson(line: string): boolean {
  try {
    return typeof JSON.parse(line) === "object";
  } catch {
    return false;
  }
}

/** Fits hits to the valid JSON at `span`: within strings and on whole escapes, or over whole numbers. */
export function fitToJson(text: string, span: Span, hits: readonly Hit[]): Cut[] {
  const cuts: Cut[] = [];
  let next = 0;
  for (let match = matchAt(TOKEN, text, span.start); match && match.index < span.end && next < hits.length; ) {
    const isString = match[0] === '"';
    const start = match.index + Number(isString);
    const token = { start, end: isString ? closingQuote(text, start) : start + match[0].length };
    while (next < hits.length && (hits[next] as Hit).end <= start) next++;
    let last = next;
    while (last < hits.length && (hits[last] as Hit).start < token.end) last++;
    const inside = within(hits.slice(next, last), [token]);
    if (isString) for (const cut of onWholeEscapes(text, start, inside)) cuts.push(cut);
    else if (inside[0]) cuts.push({ ...inside[0], ...token, quoted: true });
    match = matchAt(TOKEN, text, token.end + Number(isString));
  }
  return cuts;
}

function onWholeEscapes(text: string, from: number, hits: Hit[]): Hit[] {
  let position = from;
  const step = () => Math.max(position + 1, text[position] === "\\" ? skip(ESCAPE, text, position) : 0);
  const widened = hits.map((hit) => {
    while (step() <= hit.start) position = step();
    const start = Math.min(position, hit.start);
    while (position < hit.end) position = step();
    return { ...hit, start, end: position };
  });
  return mergeHits(widened);
}
