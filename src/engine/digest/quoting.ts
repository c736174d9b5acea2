// Session text as Markdown that keeps its lists, emphasis and code, and can make no heading, tag, image or definition.
import { PORTABLE } from "../transcript/portable.ts";
import { inert, oneLine } from "../wording.ts";
import { GAP } from "./collect/bounds.ts";
import { REASON, RULE, sentencesOf } from "./cues.ts";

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
  line.replace(INLINE, (match: string, span: string | undefined, at: number, whole: string) => {
    if (span || (match.length === 2 && match.startsWith("\\"))) return match;
    // A link's target is the one place where a backtick does not open a span.
    if (match === "(") return /^\([^\s`<()]*\)/.test(whole.slice(at, at + 400)) ? match : "\\(";
    return match.replace(/./g, "\\$&");
  });

const fromRoot = (text: string) => text.replaceAll(`${PORTABLE.project}/`, "");

/** For the middle of one of our lines. */
export const inline = (text: string, length?: number): string => escapeInline(oneLine(fromRoot(text), length));

const CONTAINERS = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*/;

function escapeLine(line: string): string {
  const [containers = ""] = CONTAINERS.exec(line) ?? [];
  const rest = line.slice(containers.length);
  const heading = /^#{1,6}[ \t]+(?=\S)/.exec(rest);
  if (heading) return `${containers}**${escapeInline(rest.slice(heading[0].length).replaceAll("**", ""))}**`;
  const opensBlock = /^(?:#{1,6}$|=+$|-+$|~~~|\[(?:[^\]]*$|.*\]:))/.test(rest);
  return containers + (opensBlock ? `\\${rest[0]}${escapeInline(rest.slice(1))}` : escapeInline(rest));
}

const TABLE_RULING = /^[\s>|:]*-[\s|:-]*$/;

/** A table's bar cuts through a code span, which would bare any tag or image in that row. Such a row gets no spans. */
function asTableRow(line: string): string {
  const isCut = line.matchAll(INLINE).some(([match, span]) => span && match.includes("|"));
  if (!isCut || !/<[A-Za-z/!?]|!\[/.test(line)) return line;
  return line.replace(/\\.|`/g, (match) => (match === "`" ? "\\`" : match));
}

interface Line {
  text: string;
  isCode: boolean;
  /** A sentence of the same paragraph as the one before it. */
  continues?: boolean;
}

export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  for (const whole of inert(text).split("\n")) {
    const line = whole.trimEnd();
    const [, marks, info] = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/.exec(line) ?? [];
    if (marks && !fence && /^\s*[\w+#.-]*$/.test(info ?? "")) fence = marks;
    else if (fence && marks?.startsWith(fence) && !info) fence = undefined;
    else if (fence) lines.push({ text: line, isCode: true });
    else if (/^\s*(?:-{3,}|\*{3,})?$/.test(line)) {
      if (lines.at(-1)?.text) lines.push({ text: "", isCode: false });
    } else lines.push({ text: fromRoot(line), isCode: false });
  }
  return lines;
}

/** The start or the end of a line within `room` bytes, cut between words where there are any. */
function part(text: string, room: number, side: "start" | "end"): string {
  const whole = Buffer.from(text);
  const piece = side === "start" ? whole.subarray(0, room) : whole.subarray(Math.max(0, whole.length - room));
  return piece.toString().replace(side === "start" ? / \S{0,30}$|\ufffd+$/ : /^\S{0,30} |^\ufffd+/, "");
}

const sizeOf = (lines: Line[]) => lines.reduce((sum, { text }) => sum + bytes(text) + 3, 0);

function take(lines: Line[], room: number, side: "start" | "end"): Line[] {
  const taken: Line[] = [];
  let left = room;
  for (const line of side === "start" ? lines : lines.toReversed()) {
    const size = sizeOf([line]);
    if (size <= left) taken.push(line);
    else if (left > room / 2 && (side === "start" || size > 2 * room))
      taken.push({
        ...line,
        text: part(line.text, left, side),
        continues: line.continues || (side === "end" && !line.isCode),
      });
    left -= size;
    if (left < 0) break;
  }
  return side === "start" ? taken : taken.reverse();
}

const CUT = { slack: 1.15, start: 0.5, end: 0.3, paragraph: 120, picks: 3 };

/** Keeps the start, the end, and from between them a few rules and reasons. Code gives way to prose. */
function shorten(all: Line[], room: number): Line[] {
  if (sizeOf(all) <= room * CUT.slack) return all;
  const gap = { text: GAP, isCode: all.every(({ isCode }) => isCode) };
  const prose = all.flatMap((line, index) =>
    !line.isCode ? line : all[index - 1]?.isCode ? [] : { ...gap, continues: true },
  );
  if (!gap.isCode && sizeOf(prose) <= room) return joined(prose);
  const lines = gap.isCode ? all : prose.flatMap(bySentence);

  const end = take(lines, room * CUT.end, "end");
  const opening = take(lines, room * CUT.start, "start");
  let left = room - sizeOf(opening) - sizeOf(end);
  const picks = new Set<Line>();
  const between = lines.slice(opening.length, lines.length - end.length);
  for (const cue of gap.isCode ? [] : [RULE, REASON]) {
    for (const line of between) {
      const size = sizeOf([line, gap]);
      if (picks.size === CUT.picks || size > left || size < 24 || /^[\s|#]/.test(line.text) || picks.has(line))
        continue;
      if (!cue.test(line.text) || line.text.endsWith(":")) continue;
      picks.add(line);
      left -= size;
    }
  }
  const start = picks.size > 0 ? opening : take(lines, room - sizeOf(end) - sizeOf([gap]), "start");
  // A heading or a lead-in is no use without what followed it.
  while (start.length > 1 && !gap.isCode && /^(?:#+ .*|.*:\**|\[…\])?$/.test(start.at(-1)?.text ?? "")) start.pop();
  const kept = [...between.filter((line) => picks.has(line)).map((line) => [line]), end];
  return joined([...start, ...kept.flatMap((run) => [{ ...gap, continues: !gap.isCode }, ...run])]);
}

function bySentence(line: Line): Line[] {
  if (line.text.length < CUT.paragraph || line.text.startsWith("|")) return [line];
  return sentencesOf(line.text).map((text, index) => ({ text, isCode: false, continues: index > 0 }));
}

function joined(lines: Line[]): Line[] {
  const result: Line[] = [];
  for (const line of lines) {
    const spoken = result.findLast(({ text }) => text);
    const last = line.text === GAP ? spoken : result.at(-1);
    if (line.text === GAP && spoken?.text.endsWith(GAP)) continue;
    if (line.continues && last?.text && !last.text.startsWith("|")) last.text += ` ${line.text}`;
    else result.push({ ...line });
  }
  return result;
}

/** Lines that are safe inside a block quote, in about `room` bytes. */
export function quoted(text: string, room = Number.POSITIVE_INFINITY): string[] {
  const lines = shorten(linesOf(text), room);
  const result: string[] = [];
  const hasTable = lines.some(({ text }) => TABLE_RULING.test(text));
  let run: string[] = [];
  for (const [index, { text, isCode }] of lines.entries()) {
    if (isCode) run.push(text);
    else if (text !== GAP || result.findLast(Boolean) !== GAP)
      result.push(escapeLine((hasTable ? asTableRow(text) : text).trimEnd()));
    if (isCode && !lines[index + 1]?.isCode) {
      result.push(fenced(run));
      run = [];
    }
  }
  const whole = result.join("\n").replace(/^\n+/, "").trimEnd();
  return whole ? whole.replace(/\n{3,}/g, "\n\n").split("\n") : [];
}
