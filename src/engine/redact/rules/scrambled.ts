// A generator may draw on all the punctuation that a keyboard has, and what it makes can read as any syntax. Where a
// setting has a line to itself, the rest of that line is its value.
import { wordShare } from "../judge/texture.ts";
import { familiarShare } from "../judge/vocabulary.ts";
import type { Span } from "../spans.ts";
import type { Label } from "./readers.ts";
import { bareAt } from "./reading.ts";
import { lineBefore, matchAt } from "./rule.ts";

/** A viewer's line number, a diff's mark, a list's dash, a shell's keyword. */
const OPENS_LINE = /^[ \t]*(?:\d+[→\t:])?[+> \t-]*(?:export |set |ENV )?$/;
const REST_OF_LINE = /(["']?)([!#-&(-~]{8,128})\1(?=[ \t\r]*(?:\n|$))/y;
/** More than tokens and paths have. A comma or a semicolon at the end may be the syntax around it. */
const PUNCTUATED = /[^\w.,;/+=-]|[.,;]./;
/** A variable, a command's output, a template, a pattern, a mask or an earlier placeholder. */
const STANDS_FOR_ANOTHER =
  /^\$?[({].*[)}]$(?<=^\$.*|\}\})|\$\{\w+[}:]|^\/.*\/[a-z]*[,;]?$(?<=[\\[^].*)|[*.#x]{4}|\*\*\*|\.\.\.|\[redacted:/;
/** A name with members, indices or arguments, all in order. Chance seldom makes one. */
const WELL_FORMED = /^[A-Za-z_]\w*(?=\W)(?:(?:\??\.|::|->)\w+\b|\[[\w,.]*\]|\([\w,.]*\))*[(,;]?$/;

/** Letters of one case are more often a constant or an address, unless the punctuation is very varied. */
const isVaried = (value: string) =>
  (/[a-z]/.test(value) && /[A-Z]/.test(value)) || new Set(value.match(/[^\w.,;]/g)).size >= 4;

/** Names and expressions are made of words. */
const isScrambled = (value: string) => isVaried(value) && wordShare(value) < (familiarShare(value) < 0.3 ? 0.6 : 0.3);

export const opensLine = (text: string, { start }: Label): boolean => OPENS_LINE.test(lineBefore(text, start, 80));

/** The credential that fills the line from `at`, if it has punctuation and little in it reads as words. */
export function scrambledLine(text: string, at: number): Span | undefined {
  const match = matchAt(REST_OF_LINE, text, at);
  if (!match) return undefined;
  const [, quote = "", value = ""] = match;
  if (!PUNCTUATED.test(value)) return undefined;
  if (STANDS_FOR_ANOTHER.test(value) || WELL_FORMED.test(value) || !isScrambled(value)) return undefined;
  const start = at + quote.length;
  // A second field or a command can follow a shorter password.
  const further = quote ? "" : value.slice(bareAt(text, start).text.length);
  if (/^\W+[A-Za-z_]{3}/.test(further) && wordShare(/\w+/.exec(further)?.[0] ?? "") > 0.7) return undefined;
  return { start, end: start + value.length };
}
