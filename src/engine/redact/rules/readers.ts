// What each kind of join accepts as its value.
import { withoutMarks } from "../judge/marks.ts";
import { type Meaning, namesASetting, type SecretName } from "../judge/names.ts";
import { isMixedRandom, isWords, piecesOf } from "../judge/texture.ts";
import { isCredential, isPassphrase, isPlaceholder, isReference, type Join } from "../judge/values.ts";
import { isFamiliar, isGrammar } from "../judge/vocabulary.ts";
import type { Span } from "../spans.ts";
import type { Name } from "./naming.ts";
import { argumentAt, bareAt, closesString, isCode, quotedAt, restOf, type Value, valueAt, valueIn } from "./reading.ts";
import { isInString, lineAfter, lineBefore, skip } from "./rule.ts";

export interface Label extends Name, SecretName {}

/** Reads the credential that follows a label, given where the punctuation of the join ends. */
export type Reader = (text: string, at: number, label: Label) => Value | undefined;

/** What stands before a credential in a header, or says how it is encoded. */
const SCHEME =
  /(?:Bearer|Basic|Token|Bot|Key|OAuth|SSWS|Splunk|Negotiate|NTLM|JWT|DPoP|[A-Z][A-Za-z]{1,24}-?(?:Key|Token|Auth))[ +]{1,8}(?:token=)?(?=\S)|(?:base64|pass|plain|hex):|\{noop\}/iy;

export function judged(value: Value | undefined, meaning: Meaning, join: Join): Value | undefined {
  if (!value) return undefined;
  const scheme = value.quoted ? skip(SCHEME, value.text, 0) : 0;
  if (scheme > 0) return judged(restOf(value, scheme), meaning === "hint" ? "token" : meaning, "loose");
  return isCredential(value.text, meaning, join) && (value.quoted || !isCode(withoutMarks(value.text)))
    ? value
    : undefined;
}

/** Calls and keywords that only wrap a literal: `Some(String::from("…"))`, `[]byte("…")`, `!secret "…"`. */
const WRAPPERS =
  /(?:(?:new |await )?[\w.:[\]&<>!]{1,48}\(\s{0,40}){1,3}|\(?ConvertTo-SecureString (?:-String )?|!!?\w{1,12} |[[({]\s{0,40}/y;
const LOOKS_UP =
  /env|get|read|load|fetch|find|look|config|prompt|input|ask|require|import|open|path|param|propert|secrets?\b|\bt\(|_\(|ref|select|query|match|symbol|regex|compile/i;
const FALLBACK =
  /[^\n"'`;]{1,80}?(?:["'][\w.:-]{1,60}["'][)\]]{1,2})? ?(?:\|\||\?\?|\?:|\bor\b|\.unwrap_or\w{0,8}\(|\.orElse\(|\| ?default\() ?/y;
const SHELL_DEFAULTS = /(?:["']?\$\{\w{1,80}:?[-=]){1,8}(?=[^\s{}]{1,200}\})/y;
export const INLINE = "(?:code|kbd|samp|tt|b|strong|i|em|u|mark|span)";
const INLINE_TAGS = new RegExp(String.raw`(?:<${INLINE}(?: [^<>\n]{0,80})?> ?){1,8}`, "y");
const INLINE_END = new RegExp(`</${INLINE}>`, "y");
const CLOSING_QUOTE = /\*\*|"""|'''|./;
/** These set a value off as quotes do. The others as often hold a remark. */
const QUOTING_TAG = /<(?:code|kbd|samp|tt|b|strong)/;
const PHRASE = /[A-Za-z]{2,20}(?: [A-Za-z\d!]{2,20}){2,11}(?=[ \t\r]*(?:\n|$)|[&;"'<]| #| \|)/y;
/** A name or a member, perhaps called or indexed. */
const NAME_OR_CALL = /^[\w.]+(?:[([](?:.*[)\]])?)?$/;
/** Before a name, these show that the line is a program, where a bare word is a variable. */
const IN_PROGRAM =
  /(?:\b(?:const|let|var|val|final|return|if|def|fn|func|function|pub|private|public|type) |[({,] ?|[*@>]|\/\/ )[\w ]{0,20}$/;

/** Whether a string holds one line of settings and ends with its value. What a call is given is more often a message. */
function endsQuotedSetting(text: string, label: Label, value: Value): boolean {
  const quote = text.charAt(value.end);
  if (!/["'`]/.test(quote) || !isInString(text, label.start, quote)) return false;
  return namesASetting(label.name) || /(?<!\( ?)["'][\w -]*$/.test(lineBefore(text, label.start, 40));
}

/** Whether bare words at `value` are meant as they stand, as in a settings file or a shell. */
function isLiteral(text: string, label: Label, value: Value): boolean {
  const sign = text.slice(label.end, value.start);
  const rest = lineAfter(text, value.end, 40);
  if (isPassphrase(value.text)) return true;
  if (sign === "=" && /[?&]/.test(text.charAt(label.start - 1)) && /^(?:[&"'\s]|$)/.test(rest)) return true;
  if (sign === "=" && /^[A-Z\d_]+$|^-/.test(label.name)) return !/^[,)]/.test(rest);
  if (sign === "=" && /^ \w+=/.test(rest) && /[A-Z]{3}/.test(value.text) && /[a-z]/.test(value.text)) return true;
  if (/^(?:this|self|\w)\./.test(label.name) || /[a-z][A-Z]|_|^[A-Z][a-z]+$/.test(value.text)) return false;
  // Markdown's emphasis around a label is no pointer.
  if (!sign.includes("**") && IN_PROGRAM.test(lineBefore(text, label.start, 40))) return false;
  if (endsQuotedSetting(text, label, value)) return true;
  return /^\s*(?:#|$)/.test(rest) || (sign === "=" && /^(?:[&;"']| \w+=)/.test(rest));
}

/** Words that a person joined with dots or underscores. A program's names are made of more familiar ones. */
const isJoinedWords = (value: string, { meaning }: Label) =>
  meaning === "password" &&
  /^[A-Za-z][a-z]+(?:[._][A-Za-z][a-z]+){2,}$/.test(value) &&
  !isPlaceholder(value) &&
  !isReference(value) &&
  piecesOf(value).every((word) => isGrammar(word) || !isFamiliar(word));

/** Whether the sign between `label` and `from` only looks like one that gives a value. */
function isFalseSign(text: string, from: number, { name, start, end }: Label): boolean {
  const before = lineBefore(text, start, 3);
  const sign = text.slice(end, from);
  // One part of a longer name: an ARN, a scope, a cache key.
  if (before.endsWith(":") && sign === ":") return /^(?:secret|key)$/.test(name);
  // A parameter's description in a comment, markup that opens with a colon, and a conditional's two branches.
  return (
    (before.endsWith("@") && sign.startsWith(":")) ||
    sign === " :" ||
    (/\? ?["']$/.test(before) && /^["'] ?:/.test(sign))
  );
}

export const assigned: Reader = (text, from, label) => {
  if (isFalseSign(text, from, label) || closesString(text, from)) return undefined;
  // A tag can hold more than the value, and a value can run on past a default.
  return inTags(text, from, label.meaning, "firm") ?? asWritten(text, from, label) ?? shellDefault(text, from, label);
};

/** The value from `start` to `end`, without any quotes that hold it. A password can open with a quoted piece and run on. */
function between(text: string, start: number, end: number): Value {
  const quoted = quotedAt(text, start);
  const whole = valueIn(text, start, end, true);
  if (!quoted || end === start) return quoted ?? whole;
  // A quote may hold the closing mark, if another then follows it.
  if (quoted.end >= end) return text[quoted.end + 1] === text[end] ? quoted : whole;
  return /^\S/.test(text.slice(quoted.end, end).replace(CLOSING_QUOTE, "")) ? whole : quoted;
}

export const endsInlineTag = (text: string, { end }: Span): boolean => skip(INLINE_END, text, end) > end;

function inTags(text: string, from: number, meaning: Meaning, join: Join): Value | undefined {
  const inside = text[from] === "<" ? skip(INLINE_TAGS, text, from) : from;
  if (inside === from) return undefined;
  return judged(elementAt(text, inside), meaning, QUOTING_TAG.test(text.slice(from, inside)) ? join : "loose");
}

/** The last resort in `${A:-${B:-…}}`. */
export const shellDefault: Reader = (text, from, { meaning }) => {
  const inside = skip(SHELL_DEFAULTS, text, from);
  if (inside === from) return undefined;
  return judged(between(text, inside, text.indexOf("}", inside)), meaning, "loose");
};

const asWritten: Reader = (text, from, label) => {
  const { meaning } = label;
  const quoted = quotedAt(text, from);
  if (quoted) return isJoinedWords(quoted.text, label) ? quoted : judged(quoted, meaning, "firm");
  // ODBC quotes with braces.
  const braced = text[label.start - 1] === ";" ? skip(/\{[^{}\n]{0,200}[\d-][^{}\n]{0,200}(?=\})/y, text, from) : from;
  if (braced > from) return judged(valueIn(text, from + 1, braced, true), meaning, "firm");
  const at = skip(SCHEME, text, from);
  if (at > from) return judged(valueAt(text, at), meaning === "hint" ? "token" : meaning, "loose");

  const inner = skip(WRAPPERS, text, at);
  const wrapped = inner > at ? quotedAt(text, inner) : undefined;
  const literal = wrapped && judged(wrapped, LOOKS_UP.test(text.slice(at, inner)) ? "hint" : meaning, "loose");
  if (literal) return literal;
  const fallback = skip(FALLBACK, text, at);
  const otherwise = fallback > at && judged(quotedAt(text, fallback), meaning, "loose");
  const unquoted = wrapped ? undefined : bareWords(text, at, label);
  if (!otherwise) return unquoted;
  return unquoted && unquoted.end < fallback ? { ...otherwise, firstChoice: unquoted } : otherwise;
};

const bareWords: Reader = (text, at, label) => {
  const { meaning } = label;
  const end = meaning === "password" ? skip(PHRASE, text, at) : at;
  const phrase = valueIn(text, at, end, false);
  if (end > at && isCredential(phrase.text, meaning)) return phrase;
  // An output that was cut short can leave a quote open.
  const bare = bareAt(text, skip(/["'](?=\w)/y, text, at));
  const isVariable =
    text.slice(label.end, at) === "=" && /^[A-Z\d_]+$/.test(label.name) && /^\s*$/.test(lineAfter(text, bare.end, 4));
  if (isVariable && isJoinedWords(bare.text, label)) return bare;
  // A line of a .env file is no program, whatever punctuation a generator chose.
  const isLiteralLine = isVariable && !NAME_OR_CALL.test(bare.text) && isMixedRandom(bare.text);
  if (isLiteralLine) return isCredential(bare.text, meaning) ? bare : undefined;
  if (meaning !== "password" || !isWords(bare.text)) return judged(bare, meaning, "firm");
  return isLiteral(text, label, bare) ? judged(bare, meaning, "firm") : undefined;
};

export const loosely: Reader = (text, at, { name, meaning }) => {
  if (closesString(text, at)) return undefined;
  const tagged = inTags(text, at, meaning, "loose");
  if (tagged) return tagged;
  const value = valueAt(text, skip(SCHEME, text, at));
  // In a sentence, what is quoted after "secret" is the name of one.
  return judged(
    value,
    /secrets?$/i.test(name) && !isPassphrase(value.text) && /^[a-z]+(?:[/-][a-z\d]+)+$/.test(value.text)
      ? "hint"
      : meaning,
    "loose",
  );
};

export const quotedOnly =
  (join: Join): Reader =>
  (text, at, { meaning }) =>
    closesString(text, at) ? undefined : judged(quotedAt(text, at), meaning, join);

export const inSentence: Reader = (text, at, label) =>
  loosely(text, at, label) ??
  (text[at] === "`" || /secrets?$/i.test(label.name) ? undefined : quotedOnly("firm")(text, at, label));

const elementAt = (text: string, at: number): Value =>
  between(text, at, skip(/[^<\n]{0,8192}(?<!\s)(?=\s{0,80}<\/)/y, text, at));

export const elementText: Reader = (text, at, { meaning }) => judged(elementAt(text, at), meaning, "firm");

const SETS_VARIABLE =
  /(?:\b(?:ENV|ARG|setx?|setenv|define|put|add)(?: -\w+)* |^\W*(?:\d+\W+)?|\b(?:login|user) \S+ )$/i;

export const afterSpace: Reader = (text, at, label) => {
  const { name, meaning } = label;
  if (name.startsWith("-")) {
    const value = argumentAt(text, skip(SCHEME, text, at));
    // In a manual, a description follows the flag.
    const isDescribed = !value.quoted && /^[A-Z][a-z]+$|^[A-Z_]+$/.test(value.text);
    const isSentence = !value.quoted && /^ (?:the|to|of|for|is|a|and|or|in|with) /.test(lineAfter(text, value.end, 8));
    if (text[at] === "-" || isDescribed) return undefined;
    return judged(value, meaning, isSentence ? "loose" : "firm") ?? shellDefault(text, at, label);
  }
  const loose = loosely(text, at, label);
  // A declaration: one name for a secret after another.
  if (loose && !loose.quoted && /^\w*(?:Key|Token|Secret|Password)$/.test(loose.text)) return undefined;
  if (loose && !loose.quoted && /^[A-Z]+_\w+$/.test(loose.text) && !/\d/.test(loose.text)) return undefined;
  if (loose || meaning !== "password") return loose;
  if (text[at] === "'" || text[at] === '"')
    return /^[A-Z_]+$|_/.test(name) ? quotedOnly("firm")(text, at, label) : undefined;
  const before = lineBefore(text, label.start, 60);
  const isSetting =
    namesASetting(name) ||
    name === "requirepass" ||
    /\blogin \S+\s+$/.test(text.slice(Math.max(0, label.start - 80), label.start));
  const value = bareAt(text, at);
  const isAlone = lineAfter(text, value.end, 4).trim() === "" && /^[a-z-]+$/.test(value.text);
  return isSetting && isAlone && SETS_VARIABLE.test(before) ? judged(value, meaning, "firm") : undefined;
};

export const firstArgument: Reader = (text, at, label) => {
  const method = label.name.slice(label.name.lastIndexOf(".") + 1);
  const takesIt = /^(?:set|with)|^pass(?:word|phrase)$/i.test(method);
  if (takesIt) return quotedOnly("firm")(text, at, label);
  return quotedOnly("loose")(
    text,
    at,
    /^(?:get|read|load|fetch|find|has|is|delete)/i.test(method) ? { ...label, meaning: "hint" } : label,
  );
};

export const nextInList: Reader = (text, at, label) => {
  const before = lineBefore(text, label.start, 40);
  // Other calls take a stand-in first, as in `hash("password", "salt")`.
  const isCall =
    /(?:(?:set|put|add|def|env|get|fetch|append|header|conf|prop|opt|insert|with|param|argument)\w*\(|\W\(|[{[])\s?["']?$/i.test(
      before,
    );
  const isVariable =
    isCall && (namesASetting(label.name) || /\w\.\w/.test(label.name)) && text[label.start - 2] === "(";
  if (text[at - 1] === "," && !/["']/.test(text.charAt(at))) {
    return lineBefore(text, label.start, 1) === "" ? loosely(text, at, label) : undefined;
  }
  return quotedOnly(isVariable ? "firm" : "loose")(text, at, isCall ? label : { ...label, meaning: "hint" });
};

export const belowLabel: Reader = (text, at, label) => {
  const value = loosely(text, at, label);
  return value && /^["'`,;)\s]*$/.test(lineAfter(text, value.end, 4)) ? value : undefined;
};
