// Session text as Markdown that keeps its lists, emphasis and code, and can make no heading, tag, image or definition.
import { PORTABLE } from "../transcript/events.ts";
import { inert, oneLine } from "../wording.ts";
import { GAP } from "./collect/bounds.ts";
import { REASON, RULE } from "./cues.ts";

export const bytes = (text: string): number => Buffer.byteLength(text);

const longestTicks = (text: string) => (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** A code span, on one line. */
export function code(text: string, length = 300): string {
  const line = text.length > length || /[\r\n]/.test(text) ? oneLine(text, length) : inert(text).trim();
  const ticks = "`".repeat(longestTicks(line) + 1);
  return ticks.length > 1 || !line ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fenced(lines: string[]): string {
  const content = lines.join("\n");
  const fence = "`".repeat(Math.max(3, longestTicks(inert(content)) + 1));
  return `${fence}\n${content}\n${fence}`;
}

// An escape or a whole code span stays. A stray backtick could pair with one of ours, so it does not.
const INLINE = /\\[!-/:-@[-`{-~]|(`{1,8})(?!`).{1,400}?(?<!`)\1(?!`)|`+|<(?=[A-Za-z/!?])|(?<=!)\[|(?<=\])\(|\\$/g;
const escapeInline = (line: string) =>
  line
    .replaceAll(`${PORTABLE.project}/`, "")
    .replace(INLINE, (match: string, span: string | undefined, at: number, whole: string) => {
      if (span || (match.length === 2 && match.startsWith("\\"))) return match;
      // A link's target is the one place where a backtick does not open a span.
      if (match === "(") return /^\([^\s`<()]*\)/.test(whole.slice(at, at + 400)) ? match : "\\(";
      return match.replace(/./g, "\\$&");
    });

/** For the middle of one of our lines. */
export const inline = (text: string, length?: number): string => escapeInline(oneLine(text, length));

const CONTAINERS = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*/;

function escapeLine(line: string): string {
  const [containers = ""] = CONTAINERS.exec(line) ?? [];
  const rest = line.slice(containers.length);
  const heading = /^#{1,6}[ \t]+(?=\S)/.exec(rest);
  if (heading) return `${containers}**${escapeInline(rest.slice(heading[0].length).replaceAll("**", ""))}**`;
  const opensBlock = /^(?:#{1,6}$|=+$|-+$|~~~|\[(?:[^\]]*$|.*\]:))/.test(rest);
  return containers + (opensBlock ? `\\${rest[0]}${escapeInline(rest.slice(1))}` : escapeInline(rest));
}

interface Line {
  text: string;
  isCode: boolean;
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  for (const whole of inert(text).split("\n")) {
    const line = whole.trimEnd();
    const [, marks, info] = /^\s*(`{3,}(?!.*`)|~{3,})(.*)$/.exec(line) ?? [];
    if (marks && !fence && /^\s*[\w+#.-]*$/.test(info ?? "")) fence = marks;
    else if (fence && marks?.startsWith(fence) && !info) fence = undefined;
    else if (fence) lines.push({ text: line, isCode: true });
    else if (/^\s*(?:-{3,}|\*{3,})?$/.test(line)) {
      if (lines.at(-1)?.text) lines.push({ text: "", isCode: false });
    } else lines.push({ text: line, isCode: false });
  }
  return lines;
}

/** The start or the end of a line within `room` bytes, cut at a sentence or a word where one is near. */
function part(text: string, room: number, side: "start" | "end"): string {
  const whole = Buffer.from(text);
  if (side === "end") {
    const end = whole
      .subarray(Math.max(0, whole.length - room))
      .toString()
      .replace(/^\ufffd+/, "");
    return end.replace(/^.{0,120}?(?:[.!?] |。)(?=.{40})|^\S{0,30} /, "");
  }
  const start = whole
    .subarray(0, Math.max(0, room))
    .toString()
    .replace(/\ufffd+$/, "");
  const sentence = Math.max(start.lastIndexOf(". "), start.lastIndexOf("。")) + 1;
  return sentence > start.length * 0.6 ? start.slice(0, sentence) : start.replace(/ \S{0,30}$/, "");
}

const sizeOf = (lines: Line[]) => lines.reduce((sum, { text }) => sum + bytes(text) + 3, 0);

function take(lines: Line[], room: number, side: "start" | "end"): { taken: Line[]; whole: number } {
  const taken: Line[] = [];
  let left = room;
  for (const line of side === "start" ? lines : lines.toReversed()) {
    const size = sizeOf([line]);
    if (size > left) {
      const whole = taken.length;
      if (left > room / 2) taken.push({ ...line, text: part(line.text, left, side) });
      return { taken: side === "start" ? taken : taken.reverse(), whole };
    }
    taken.push(line);
    left -= size;
  }
  return { taken: side === "start" ? taken : taken.reverse(), whole: taken.length };
}

/** Keeps the start, the end, and from between them the lines that give a rule or a reason. Code gives way to prose. */
function shorten(all: Line[], room: number): Line[] {
  if (sizeOf(all) <= room * 1.15) return all;
  const gap = { text: GAP, isCode: all.every(({ isCode }) => isCode) };
  const lines = gap.isCode
    ? all
    : all.flatMap((line, index) => (!line.isCode ? line : all[index - 1]?.isCode ? [] : gap));
  if (sizeOf(lines) <= room) return lines;
  const start = take(lines, room * 0.55, "start");
  const end = take(lines.slice(start.whole), room * 0.3, "end");
  let left = room - sizeOf(start.taken) - sizeOf(end.taken);
  const middle = lines.slice(start.taken.length, lines.length - end.taken.length).flatMap((line) => {
    const size = sizeOf([line, gap]);
    if (gap.isCode || size > left || size < 50 || !(REASON.test(line.text) || RULE.test(line.text))) return [];
    left -= size;
    return [line, gap];
  });
  const [first, last] = [start.taken[0], end.taken[0]];
  if (lines.length === 1 && first) return [{ ...first, text: `${first.text} ${GAP} ${last?.text ?? ""}` }];
  return [...start.taken, gap, ...middle, ...end.taken];
}

/** Lines that are safe inside a block quote, in about `room` bytes. */
export function quoted(text: string, room = Number.POSITIVE_INFINITY): string[] {
  const lines = shorten(linesOf(text), room);
  const result: string[] = [];
  let run: string[] = [];
  for (const [index, { text, isCode }] of lines.entries()) {
    if (isCode) run.push(text);
    else if (text !== GAP || result.findLast(Boolean) !== GAP) result.push(escapeLine(text));
    if (isCode && !lines[index + 1]?.isCode) {
      result.push(fenced(run));
      run = [];
    }
  }
  const joined = result.join("\n").replace(/^\n+/, "").trimEnd();
  return joined ? joined.replace(/\n{3,}/g, "\n\n").split("\n") : [];
}
