// Where a value ends, in any syntax.
import { hasRandomStretch, isMixedRandom, isRandom, isWords, wordShare } from "../judge/texture.ts";
import type { Span } from "../spans.ts";
import { isInString, matchAt, skip } from "./rule.ts";

export interface Value extends Span {
  text: string;
  quoted: boolean;
  /** The credential that this one is the fallback for. */
  firstChoice?: Value | undefined;
}

/** More of a value than this is never needed to judge it. */
const JUDGED = 200;

export const valueIn = (text: string, start: number, end: number, quoted: boolean): Value => ({
  start,
  end,
  text: text.slice(start, end),
  quoted,
});

const QUOTED =
  /(?:[bruLNEf]|br|u8|[@$]|r#)?(?:"""\s{0,40}([^"\n]{1,8192})\s{0,40}"""|'''\s{0,40}([^'\n]{1,8192})\s{0,40}'''|"((?:[^"\\\n]|\\.){0,8192})"|'((?:[^'\n]|'\\''|''(?=\w)){0,8192})'(?!\\'')|`([^`\n]{0,8192})`|[“„‘«「] ?([^”“’»」\n]{1,200}?) ?[”“’»」]|<!\[CDATA\[([^\n]{1,200}?)\]\]>|\*\*([^\s*`]{1,200})\*\*)/dy;
const MAY_OPEN_QUOTE = /[\w@$#]{0,2}["'`“„‘«「<*]/y;

/** The inside of the string that opens at `at`. */
export function quotedAt(text: string, at: number): Value | undefined {
  if (skip(MAY_OPEN_QUOTE, text, at) === at) return undefined;
  const span = matchAt(QUOTED, text, at)?.indices?.findLast(Boolean);
  return span && valueIn(text, span[0], span[1], true);
}

/** In `"key=" + value + "&"`, the quote after the sign closes a string. */
export function closesString(text: string, at: number): boolean {
  const quote = text.charAt(at);
  if (quote !== '"' && quote !== "'" && quote !== "`") return false;
  return /[\s+,;.:)\]}%|&]/.test(text.charAt(at + 1)) && isInString(text, at, quote);
}

const WORD = new RegExp(`[^\\s\\0-\\x1f\\u2000-\\ud7ff\\uff00-\\uffef]{0,${JUDGED}}`, "y");
const REST_OF_LONG_WORD = /[\w+/=.~%:-]*/y;
/** The next field of a query, a connection string or a record; a closing quote or tag; an escaped line break. */
const NEXT_FIELD =
  /(?:&amp;|[&;,|])[A-Za-z_$"'][\w.[\]"'-]{0,40}(?:=|:(?!\/))|["'`](?![A-Za-z\d])|<\/|<br|\\[nr"]|&(?:quot|lt|#\d+);|(?:&&|\|\|)(?![a-z]*[A-Z\d][A-Za-z]?[A-Z\d])/;
const SPACED_FIELD = /;[A-Z][a-z]+$/;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };

/** The unquoted value at `at`, without the punctuation of whatever holds it. */
export function bareAt(text: string, at: number): Value {
  let word = text.slice(at, skip(WORD, text, at));
  const next = word.search(NEXT_FIELD);
  if (next >= 0) word = word.slice(0, next);
  else if (word.length === JUDGED) return valueIn(text, at, at + JUDGED, false);
  else if (word.includes(";") && skip(/ [A-Za-z ]{2,30}=/y, text, at + word.length) > at + word.length)
    word = word.replace(SPACED_FIELD, "");
  for (let last = word.at(-1); last; last = word.at(-1)) {
    const opener = OPENERS[last];
    if (opener ? word.includes(opener) : !",;.:\\".includes(last)) break;
    word = word.slice(0, -1);
  }
  return valueIn(text, at, at + word.length, false);
}

/** A bare value is read only as far as judging needs. This is all of it. */
export const inFull = (text: string, { start, end, quoted }: Value): Span => ({
  start,
  end: !quoted && end - start >= JUDGED ? skip(REST_OF_LONG_WORD, text, end) : end,
});

export const valueAt = (text: string, at: number): Value => quotedAt(text, at) ?? bareAt(text, at);

const SHELL_WORD = /(?:[^\s"'`;|&<>()\\]|\\[^\snr"]){0,4096}/y;

/** One argument of a command. */
export const argumentAt = (text: string, at: number): Value =>
  quotedAt(text, at) ?? valueIn(text, at, skip(SHELL_WORD, text, at), false);

/** The part of a value from `offset` on. */
export const restOf = (value: Value, offset: number): Value => ({
  ...value,
  start: value.start + offset,
  text: value.text.slice(offset),
});

const EXPRESSION =
  /^[!&*@$#~+:-]{0,2}[A-Za-z_$][\w$]*(?:[([<{]|\??\.[A-Za-z_$#(]|!\.|!\(|::|->|[?,;=)}]|\+\+)|^(?:[*&]*[()[\]{}<>]|\/.*[/\\[(]|[!-]+\w{1,2}\b|\d+[,;)}?:\]]|0x[\da-f]{1,8}\b|\\|\.\w|[=>?|])/i;
const CONSTANT = /^[([{]?(?:0x[\da-f]{1,8}|(?:0x[\da-f]+|\d+)[ul]{1,3}|\d+<<\d+)\)?$/i;
const NUMBERS = /^(?:(?:0x[\da-f]+|\d+)[ul]{0,3}(?:,|$)){6,}$/i;
const LONG_NAME = /^_*[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+){2,}$/;
/** Pairs of characters that expressions do not have. */
const NO_SYNTAX = /[A-Za-z\d)*+%^&!][@#]|[A-Za-z\d)]![\w$%^&*+]|[%^&!@][,;)%^]|[(,;*+]\^|[(,;]%\W/;
const CHAIN = /^[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$#][\w$]*)+/;

/** Whether an unquoted value is a piece of a program. A generated password can open like one, but has no words. */
export function isCode(value: string): boolean {
  if (/^[a-z\d]{6}\.[a-z\d]{16}$/.test(value) && isRandom(value)) return false;
  if (CONSTANT.test(value) || (LONG_NAME.test(value) && wordShare(value) > 0.4 && !/\d{4}$/.test(value))) return true;
  if (!EXPRESSION.test(value)) return NUMBERS.test(value);
  if (value.length >= 8 && NO_SYNTAX.test(value) && isMixedRandom(value)) return false;
  if (/^[\w$.]*\([\w$.]*$|^\w+::/.test(value) && !isMixedRandom(value)) return true;
  if (hasRandomStretch(value) && value.length <= 64 && !/[([{"']$|\(\)|=[^=]/.test(value)) return false;
  const chain = CHAIN.exec(value)?.[0];
  if (chain && (isWords(chain.replace(/\d/g, "")) || !/[A-Za-z\d]{8}/.test(value)))
    return !/^[A-Za-z.]+\d{2,}\W?$/.test(value);
  const name = /^\W*([\w$]{3,})[([<]/.exec(value)?.[1];
  if (name && wordShare(name.replace(/\d/g, "")) === 1 && (/[([<)\]>]$/.test(value) || wordShare(value) > 0.5))
    return true;
  const runs = value.match(/[A-Za-z\d]{3,}/g) ?? [];
  const isDense = runs.join("").length * 2 >= value.length && value.length >= 8;
  return !(isDense && runs.some((run) => /\d|.[A-Z]/.test(run)) && wordShare(value) < 0.5 && isRandom(value));
}
