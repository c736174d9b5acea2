// The ways in which a name is joined to its value, across syntaxes.
import type { Meaning } from "../judge/names.ts";
import { isWords } from "../judge/texture.ts";
import { isCredential, isDistinctive, type Join } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import { argumentAt, bareAt, closesString, isCode, quotedAt, restOf, type Value, valueAt } from "./reading.ts";
import { lineAfter, lineBefore, matchAt, skip } from "./rule.ts";

export interface Label extends Span {
  name: string;
  meaning: Meaning;
}

/** Reads the credential that follows a label, given where the punctuation of the join ends. */
type Reader = (text: string, at: number, label: Label) => Value | undefined;

/** What stands before a credential in a header, or says how it is encoded. */
const SCHEME =
  /(?:Bearer|Basic|Token|Bot|Api-?Key|Key|OAuth|SSWS|Splunk|Negotiate|NTLM|JWT|DPoP|[A-Z][A-Za-z]+-?(?:Key|Token|Auth))[ +]+(?:token=)?(?=\S)|(?:base64|pass|plain|hex):|\{noop\}/iy;

function judged(value: Value | undefined, meaning: Meaning, join: Join): Value | undefined {
  if (!value) return undefined;
  const scheme = value.quoted ? skip(SCHEME, value.text, 0) : 0;
  if (scheme > 0) return judged(restOf(value, scheme), meaning === "hint" ? "token" : meaning, "loose");
  return isCredential(value.text, meaning, join) && (value.quoted || !isCode(value.text)) ? value : undefined;
}

/** Calls and keywords that only wrap a literal: `Some(String::from("…"))`, `[]byte("…")`, `!secret "…"`. */
const WRAPPERS =
  /(?:(?:new |await )?[\w.:[\]&<>!]{1,48}\(\s{0,40}){1,3}|\(?ConvertTo-SecureString (?:-String )?|!!?\w{1,12} |[[({]\s{0,40}/y;
const LOOKS_UP =
  /env|get|read|load|fetch|find|look|config|prompt|input|ask|require|import|open|path|param|propert|secrets?\b|\bt\(|_\(|ref|select|query|match|symbol|regex|compile/i;
const FALLBACK =
  /[^\n"'`;]{1,80}?(?:["'][\w.:-]{1,60}["'][)\]]{1,2})? ?(?:\|\||\?\?|\?:|\bor\b|\.unwrap_or\w{0,8}\(|\.orElse\(|\| ?default\() ?/y;
const PHRASE = /[A-Za-z]{2,20}(?: [A-Za-z\d!]{2,20}){2,11}(?=[ \t\r]*(?:\n|$)|[&;"'<]| #| \|)/y;
/** Before a name, these show that the line is a program, where a bare word is a variable. */
const IN_PROGRAM =
  /(?:\b(?:const|let|var|val|final|return|if|def|fn|func|function|pub|private|public|type) |[({,] ?|[*@>]|\/\/ )[\w ]{0,20}$/;

/** Whether bare words at `value` are meant as they stand, as in a settings file or a shell. */
function isLiteral(text: string, label: Label, value: Value): boolean {
  const sign = text.slice(label.end, value.start);
  const rest = lineAfter(text, value.end, 40);
  if (sign === "=" && /[?&]/.test(text.charAt(label.start - 1)) && /^(?:[&"'\s]|$)/.test(rest)) return true;
  if (sign === "=" && /^[A-Z\d_]+$|^-/.test(label.name)) return !/^[,)]/.test(rest);
  if (/^(?:this|self|\w)\./.test(label.name) || /[a-z][A-Z]|_|^[A-Z][a-z]+$/.test(value.text)) return false;
  if (IN_PROGRAM.test(lineBefore(text, label.start, 40))) return false;
  return /^\s*(?:#|$)/.test(rest) || (sign === "=" && /^(?:[&;"']| \w+=)/.test(rest));
}

const assigned: Reader = (text, from, label) => {
  const { meaning } = label;
  // Between colons, the name is one part of a longer one: an ARN, a scope, a cache key.
  const isPart = text[label.start - 1] === ":" && text[from - 1] === ":" && label.name === "secret";
  if (isPart || closesString(text, from)) return undefined;
  const quoted = quotedAt(text, from);
  if (quoted) return judged(quoted, meaning, "firm");
  const at = skip(SCHEME, text, from);
  if (at > from) return judged(valueAt(text, at), meaning === "hint" ? "token" : meaning, "loose");

  const inner = skip(WRAPPERS, text, at);
  const wrapped = inner > at ? quotedAt(text, inner) : undefined;
  const literal = wrapped && judged(wrapped, LOOKS_UP.test(text.slice(at, inner)) ? "hint" : meaning, "loose");
  if (literal) return literal;
  const fallback = skip(FALLBACK, text, at);
  const otherwise = fallback > at && judged(quotedAt(text, fallback), meaning, "loose");
  if (otherwise || wrapped) return otherwise || undefined;

  const end = meaning === "password" ? skip(PHRASE, text, at) : at;
  const phrase = { start: at, end, text: text.slice(at, end), quoted: false };
  if (end > at && isCredential(phrase.text, meaning)) return phrase;
  // An output that was cut short can leave a quote open.
  const bare = bareAt(text, skip(/["'](?=\w)/y, text, at));
  if (meaning !== "password" || !isWords(bare.text)) return judged(bare, meaning, "firm");
  return isLiteral(text, label, bare) ? judged(bare, meaning, "firm") : undefined;
};

const loosely: Reader = (text, at, { meaning }) => {
  if (closesString(text, at)) return undefined;
  const value = valueAt(text, skip(SCHEME, text, at));
  const isPassphrase = /^[a-z]+(?:[ .-][a-z]+){2,}$/.test(value.text) && isDistinctive(value.text);
  return judged(value, meaning, isPassphrase ? "firm" : "loose");
};

const quotedOnly =
  (join: Join): Reader =>
  (text, at, { meaning }) =>
    closesString(text, at) ? undefined : judged(quotedAt(text, at), meaning, join);

const inSentence: Reader = (text, at, label) =>
  loosely(text, at, label) ?? (text[at] === "`" ? undefined : quotedOnly("firm")(text, at, label));

const elementText: Reader = (text, at, { meaning }) => {
  const end = skip(/[^<\n]{0,8192}(?<!\s)(?=\s{0,80}<\/)/y, text, at);
  return judged(quotedAt(text, at) ?? { start: at, end, text: text.slice(at, end), quoted: true }, meaning, "firm");
};

const SETS_VARIABLE =
  /(?:\b(?:ENV|ARG|setx?|setenv|define|put|add)(?: -\w+)* |^\W*(?:\d+\W+)?|\b(?:login|user) \S+ )$/i;

const afterSpace: Reader = (text, at, label) => {
  const { name, meaning } = label;
  if (name.startsWith("-")) {
    const value = argumentAt(text, skip(SCHEME, text, at));
    // In a manual, a description follows the flag.
    const isDescribed = !value.quoted && /^[A-Z][a-z]+$|^[A-Z_]+$/.test(value.text);
    const isSentence = !value.quoted && /^ (?:the|to|of|for|is|a|and|or|in|with) /.test(lineAfter(text, value.end, 8));
    return text[at] === "-" || isDescribed ? undefined : judged(value, meaning, isSentence ? "loose" : "firm");
  }
  const loose = loosely(text, at, label);
  if (loose || meaning !== "password") return loose;
  if (text[at] === "'" || text[at] === '"')
    return /^[A-Z_]+$|_/.test(name) ? quotedOnly("firm")(text, at, label) : undefined;
  const before = lineBefore(text, label.start, 60);
  const isSetting =
    /^[A-Z\d]+_[A-Z\d_]+$|^requirepass$/.test(name) ||
    /\blogin \S+\s+$/.test(text.slice(Math.max(0, label.start - 80), label.start));
  const value = bareAt(text, at);
  const isAlone = lineAfter(text, value.end, 4).trim() === "" && /^[a-z-]+$/.test(value.text);
  return isSetting && isAlone && SETS_VARIABLE.test(before) ? judged(value, meaning, "firm") : undefined;
};

const firstArgument: Reader = (text, at, label) => {
  const method = label.name.slice(label.name.lastIndexOf(".") + 1);
  const takesIt = /^(?:set|with)|^pass(?:word|phrase)$/i.test(method);
  if (takesIt) return quotedOnly("firm")(text, at, label);
  return quotedOnly("loose")(
    text,
    at,
    /^(?:get|read|load|fetch|find|has|is|delete)/i.test(method) ? { ...label, meaning: "hint" } : label,
  );
};

const nextInList: Reader = (text, at, label) => {
  const isCall = /[({[]\s?["']?$/.test(lineBefore(text, label.start, 3));
  const isVariable = isCall && /^[A-Z\d]+_[A-Z\d_]+$|\w\.\w/.test(label.name) && text[label.start - 2] === "(";
  if (text[at - 1] === "," && !/["']/.test(text.charAt(at))) {
    return lineBefore(text, label.start, 1) === "" ? loosely(text, at, label) : undefined;
  }
  return quotedOnly(isVariable ? "firm" : "loose")(text, at, isCall ? label : { ...label, meaning: "hint" });
};

const belowLabel: Reader = (text, at, label) => {
  const value = loosely(text, at, label);
  return value && /^["'`,;)\s]*$/.test(lineAfter(text, value.end, 4)) && text[value.end] !== ":" ? value : undefined;
};

const source = String.raw;
/** Quotes, brackets and emphasis that close around a name, and a remark in brackets after it. */
const CLOSE = source`(?:["'\x60*\]}]{1,4}|\[\d{0,4}\]|["']\))?(?: \([^()\n]{1,30}\))?`;
const SPACE = source`[ \t]{0,60}`;
const TYPE = source`(?:[?!]?: ?[\w&'.<>[\]|?, ]{1,40}?| (?:As )?(?:[Ss]tring|str|\[\]byte|[A-Z]{4,8}2?\(\d+\))(?: DEFAULT)?)`;
const SIGN = source`(?::=|=>|->|<-|[?+:|]{0,2}=(?!=)|:(?!:)(?:\*\*)?|[：＝→]|\.{3,60}:?)`;
/** A line break, with a viewer's line number or a diff's mark. */
const BREAK = source`${SPACE}\r?\n(?:[ \t]{0,12}\d{1,7}[→\t:]|[+>](?= ))?${SPACE}`;
const VALUE_FIELD = source`(?:(?:parameter|option|default|string|secret|current)[_-]?)?(?:value|default|content|val|data)`;
const IS = source`(?:is|was|are|be|to|as|ist|lautet|est|es|é|è|är|er|on|je|jest|adalah|là|это|[—–-])`;

/** Each pattern is tried where the name ends. The first whose reader finds a credential wins. */
const JOINS: [pattern: string, read: Reader][] = [
  [source`:[-=](?=[^\s}]{1,200}\})`, loosely],
  [source`${CLOSE}${TYPE} ?=(?![=>])${SPACE}(?:${BREAK})?`, quotedOnly("firm")],
  [source`${CLOSE}${SPACE}${SIGN}${SPACE}(?=\S)`, assigned],
  [
    source`${CLOSE}${SPACE}[:=](?: ?[|>(\\][+-]?| <<-?~?\w{1,12})?(?:${BREAK}){1,2}(?:- |\x60{3}\w{0,9}${BREAK})?`,
    belowLabel,
  ],
  [source`["']?[)\]]{0,2} ?(?:[=!]==?|\|\||\?\?|\?:|\bor\b|\.equals\() ?`, quotedOnly("loose")],
  [source`["']?(?: [\w:]{1,30}="[^"\n]{0,80}"){0,4}>\s{0,80}`, elementText],
  [
    source`:?(?:<\/\w{1,12}>\s{0,80}){1,2}(?:<\w{1,12}(?: [^<>\n]{0,80})?>){1,2}`,
    (text, at, label) => {
      const value = elementText(text, at, label);
      return (
        value && (/<(?:string|value)>$/.test(lineBefore(text, at, 8)) ? value : judged(value, label.meaning, "loose"))
      );
    },
  ],
  [
    source`["']?(?:[,:]| ?\{)?(?:(?:${BREAK}| )?["']?(?:type|description|sensitive|noecho|secure|id|class|name|enabled)["']? {0,20}[:=] ?(?:"[^"\n]{0,200}"|[^\n",]{0,200}),?){0,4}(?:${BREAK}|${SPACE})-{0,2}["']?${VALUE_FIELD}["']?(?: {0,20}[:=]${SPACE}| (?=\S))`,
    (text, at, label) =>
      text[at - 1] === " " && !/[:=] *$|--\w+ $/.test(lineBefore(text, at, 20)) ? undefined : assigned(text, at, label),
  ],
  [
    source`["']?(?: --?[\w-]{1,20}(?: [^\s-]\S{0,60})?){0,3} (?:--(?:body|value|secret-string|data|text)|-b)[ =]`,
    inSentence,
  ],
  [source`\(\s{0,40}`, firstArgument],
  [source`["']?,(?:${BREAK}| ?)(?:default ?[=:] ?)?`, nextInList],
  [
    source`${CLOSE}${SPACE}[|│┃]${SPACE}`,
    (text, at, label) => (text[at] === "|" ? undefined : loosely(text, at, label)),
  ],
  [source`${CLOSE}[ \t]{1,60}(?:[05789] (?=\S{6}))?(?=\S)`, afterSpace],
  [source`${CLOSE}(?: [^\s:=]{1,40}){0,6}? ${IS}(?: (?:now|still|just|currently|set to|jetzt))?:? {1,4}`, inSentence],
  [source`(?: [^\s:=]{1,60}){1,5} ?: {1,4}`, loosely],
  [source` ?(?:[是为為はをが는은]|就是|改为|改成|设置为|คือ)[:：、]? ?`, inSentence],
  [source`(?<=[\u0e00-\ud7ff])`, loosely],
];

let compiled: [RegExp, Reader][] | undefined;

export function valueOfLabel(text: string, label: Label): Value | undefined {
  compiled ??= JOINS.map(([pattern, read]) => [new RegExp(pattern, "iy"), read]);
  for (const [pattern, read] of compiled) {
    const match = matchAt(pattern, text, label.end);
    const value = match && read(text, label.end + match[0].length, label);
    if (value) return value;
  }
  return undefined;
}
