// JSON is scanned as text, so that a key labels its value as it would anywhere. This keeps the result valid.
import { closingQuote } from "./escapes.ts";
import { matchAt, skip } from "./rules/rule.ts";
import { type Hit, mergeHits, type Span, within } from "./spans.ts";

/** A hit on a number, whose placeholder needs quotes. */
export type Cut = Hit & { quoted?: boolean };

const TOKEN = /"|-?\d[\d.eE+-]*/g;
const ESCAPE = /\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)/y;

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A whole record, or one member of an indented document, whose value may only open there. */
function isJson(line: string): boolean {
  const content = line.trim().replace(/,$|(?<=:\s?)[[{]$/, (end) => (end === "," ? "" : "0"));
  return /^["[{]/.test(content) && (parses(content) || parses(`{${content}}`));
}

/** Fits hits to those lines of `text` that are JSON. */
export function fitToLines(text: string, hits: readonly Hit[]): Cut[] {
  const cuts: Cut[][] = [];
  const waiting = hits.toReversed();
  for (let first = waiting.at(-1); first; first = waiting.at(-1)) {
    const newline = text.indexOf("\n", first.start);
    const line = { start: text.lastIndexOf("\n", first.start - 1) + 1, end: newline < 0 ? text.length : newline + 1 };
    const inLine: Hit[] = [];
    while ((waiting.at(-1)?.start ?? line.end) < line.end) inLine.push(waiting.pop() as Hit);
    const isRecord = isJson(text.slice(line.start, line.end));
    cuts.push(isRecord ? fitToJson(text, line, inLine) : inLine);
    const last = inLine.at(-1) as Hit;
    if (isRecord && last.end > line.end) waiting.push({ ...last, start: line.end });
  }
  return cuts.flat();
}

/** Fits hits to the valid JSON at `span`: within strings and on whole escapes, or over whole numbers. */
export function fitToJson(text: string, span: Span, hits: readonly Hit[]): Cut[] {
  const cuts: Cut[] = [];
  let next = 0;
  for (let match = matchAt(TOKEN, text, span.start); match && match.index < span.end && next < hits.length;) {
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
