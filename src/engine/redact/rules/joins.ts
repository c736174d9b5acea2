// The ways in which a name is joined to its value, across syntaxes.

import { onlyIdentifies } from "../judge/ids.ts";
import { isStriking } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import {
  afterSpace,
  assigned,
  belowLabel,
  elementText,
  firstArgument,
  INLINE,
  inSentence,
  judged,
  type Label,
  loosely,
  nextInList,
  quotedOnly,
  type Reader,
  shellDefault,
} from "./readers.ts";
import type { Value } from "./reading.ts";
import { lineBefore, matchAt, skip } from "./rule.ts";
import { opensLine, scrambledLine } from "./scrambled.ts";

const source = String.raw;
/** Quotes, brackets and emphasis that close around a name, and a remark in brackets after it. */
const CLOSE = source`(?:["'\x60*\]}]{1,4}|\[\d{0,4}\]|["']\))?(?: \([^()\n]{1,30}\))?`;
const SPACE = source`[ \t]{0,60}`;
const TYPE = source`(?:[?!]?: ?[\w&'.<>[\]|?, ]{1,40}?| (?:As )?(?:PROGMEM|[Ss]tring|str|\[\]byte|[A-Z]{4,8}2?\(\d+\))(?: DEFAULT)?)`;
const SIGN = source`(?::=|=>|->|<-|[?+:|]{0,2}=(?!=)|:: (?=[\w+/]{8,200}=)|:(?!:)(?:\*\*)?|[：＝→]|\.{3,60}:?)`;
/** A line break, with a viewer's line number or a diff's mark. */
const BREAK = source`${SPACE}\r?\n(?:[ \t]{0,12}\d{1,7}[→\t:]|[+>](?= ))?${SPACE}`;
const VALUE_FIELD = source`(?:(?:parameter|option|default|string|secret|current)[_-]?)?(?:value|default|content|val|data)`;
const IS = source`(?:is|was|are|be|to|as|ist|lautet|est|es|é|è|är|er|on|je|jest|adalah|là|это|[—–-])`;
const BY_SIGN = source`${CLOSE}${SPACE}${SIGN}${SPACE}(?=\S)`;
const OTHER_FIELD = source`(?:type|description|sensitive|noecho|secure|id|class|name|enabled)["']? {0,20}[:=]`;
const GAP = source`(?:${BREAK}|${SPACE})`;
const OPENS_FIELD = source`${GAP}["']?${OTHER_FIELD}[^\n",]{0,200}`;
/** Only the last field can end just anywhere. Any more ways to divide the text among them would take seconds. */
const OTHER_FIELDS = source`(?:${OPENS_FIELD}(?:(?<!\()"[^"\n]{0,200}",?|,|(?=\n))){0,10}(?:${OPENS_FIELD}(?<![ \t]))?`;
const BY_FIELD = source`["']?(?:[,:]| ?\{)?${OTHER_FIELDS}${GAP}-{0,2}["']?(?:[a-z]{1,12}:)?${VALUE_FIELD}["']?(?: {0,20}[:=]${SPACE}| (?=\S))`;
/** Past two tags, only those that style a text leave it next to its label. */
const LEAVES_ELEMENT = source`(?:(?:<\/${INLINE}>){2,7})?(?:<\/\w{1,12}>\s{0,80}){1,2}`;
const ATTRIBUTES = source`(?: [^<>\n]{0,80})?`;
const ENTERS_ELEMENT = source`<\w{1,12}${ATTRIBUTES}>(?:(?:<${INLINE}${ATTRIBUTES}>){2,7}|<\w{1,12}${ATTRIBUTES}>)?`;

const warily =
  (read: Reader): Reader =>
  (text, at, label) => {
    const value = read(text, at, label);
    return value && (!label.isEveryday || isStriking(value.text, label.meaning)) ? value : undefined;
  };

const NAMES_AN_ID = /^ (?:id|hash|name|fingerprint|digest|prefix|type|address|expir|file|path|length|polic)/i;

const acrossWords =
  (read: Reader): Reader =>
  (text, at, label) =>
    label.isEveryday || label.meaning === "qualified" || NAMES_AN_ID.test(text.slice(label.end, at))
      ? undefined
      : read(text, at, label);

/** Its value is a caption. */
const isButton = (text: string, at: number, { end }: Label) =>
  /(?<![\w-])type=["']?(?:checkbox|radio|submit|button)\b/i.test(text.slice(end, at));

const inField: Reader = (text, at, label) =>
  (isButton(text, at, label) ? undefined : assigned(text, at, label)) ?? loosely(text, at, label);

/** Each pattern is tried where the name ends. The first whose reader finds a credential wins. */
const JOINS: [pattern: string, read: Reader][] = [
  [source`:[-=](?=[^\s}]{1,200}\})`, (text, at, label) => loosely(text, at, label) ?? shellDefault(text, at, label)],
  [source`${CLOSE}${TYPE} ?=(?![=>])${SPACE}(?:${BREAK})?`, quotedOnly("firm")],
  [BY_SIGN, assigned],
  [
    source`${CLOSE}${SPACE}[:=](?: ?[|>(\\][+-]?| <<-?~?\w{1,12})?(?:${BREAK}){1,2}(?:- |\x60{3}\w{0,9}${BREAK})?`,
    belowLabel,
  ],
  [source`["']?[)\]]{0,2} ?(?:[=!]==?|\|\||\?\?|\?:|\bor\b|\.equals\() ?`, quotedOnly("loose")],
  [source`["']?(?: [\w:]{1,30}="[^"\n]{0,80}"){0,4}>\s{0,80}`, elementText],
  [
    source`:?${LEAVES_ELEMENT}${ENTERS_ELEMENT}`,
    (text, at, label) => {
      const value = elementText(text, at, label);
      return (
        value && (/<(?:string|value)>$/.test(lineBefore(text, at, 8)) ? value : judged(value, label.meaning, "loose"))
      );
    },
  ],
  [
    BY_FIELD,
    (text, at, label) =>
      text[at - 1] === " " && !/[:=] *$|--\w+ $/.test(lineBefore(text, at, 20)) ? undefined : inField(text, at, label),
  ],
  [
    source`["']?(?: --?[\w-]{1,20}(?: [^\s-]\S{0,60})?){0,3} (?:--(?:body|value|secret-string|data|text)|-b)[ =]`,
    inSentence,
  ],
  [source`(?:["'][^<>\n]{0,60}|<\/[\w:-]{1,30})?>\s{0,80}<[\w:-]{0,20}value>\s{0,80}`, elementText],
  [source` (?:TYPE|PIC) [^\n'"]{1,30} VALUE `, quotedOnly("firm")],
  [source`\(\s{0,40}`, firstArgument],
  [source`["']?,(?:${BREAK}| ?)(?:default ?[=:] ?)?`, warily(nextInList)],
  [
    source`${CLOSE}${SPACE}[|│┃]${SPACE}`,
    (text, at, label) => {
      const value = loosely(text, at, label);
      // Unspaced bars around words are a pattern's alternatives.
      return value && (value.quoted || !value.text.includes("|")) ? value : undefined;
    },
  ],
  [source`${CLOSE}[ \t]{1,60}(?:[05789] (?=\S{6}))?(?=\S)`, warily(afterSpace)],
  [
    source`(?:${CLOSE} (?<!pass (?=to|on|as))${IS}|['’]s)(?: (?:now|still|just|currently|set to|jetzt))?:? {1,4}`,
    inSentence,
  ],
  [source` ?(?:[是为為はをが는은]|就是|改为|改成|设置为|คือ)[:：、]? ?`, inSentence],
  [source` ${IS}:?(?:${BREAK}){1,2}`, belowLabel],
  [source`(?:${BREAK}){1,2}(?:is|to) `, warily(loosely)],
  [source`(?<=[\u0e00-\ud7ff])`, loosely],
  [source`${CLOSE}(?: [^\s:=]{1,40}){1,6}? ${IS}(?: (?:now|still|set to))?:? {1,4}`, acrossWords(inSentence)],
  [source`(?: [^\s:=]{1,60}){1,5} ?: {1,4}`, acrossWords(loosely)],
];

const isInQuery = (text: string, { start, name }: Label) => name === "key" && /[?&]/.test(text.charAt(start - 1));

/** Each call into a pattern costs more than most take to fail, so this tries them all, with a group for each. */
const EVERY_JOIN = new RegExp(JOINS.map(([pattern]) => `(?=(${pattern})|)`).join(""), "iy");

/** From 1 on, the text that each join would take up, if it stands there. */
type Joins = readonly (string | undefined)[];

export const joinsAfter = (text: string, { end }: Label): Joins => matchAt(EVERY_JOIN, text, end) as RegExpExecArray;

const BEFORE_LINE = [BY_SIGN, BY_FIELD].map((wanted) => 1 + JOINS.findIndex(([pattern]) => pattern === wanted));

/** The rest of the label's line, if all of it may be one generated password. */
export function lineOfLabel(text: string, label: Label, joins: Joins): Span | undefined {
  if (label.meaning === "hint") return undefined;
  // A password can open with a second `=`.
  let value = text[label.end] === "=" && text[label.end + 1] === "=" ? scrambledLine(text, label.end + 1) : undefined;
  for (const group of BEFORE_LINE) {
    const join = joins[group];
    if (join !== undefined) value ??= scrambledLine(text, label.end + join.length);
  }
  return value && opensLine(text, label) ? value : undefined;
}

const NEXT_FIELD_LINE = source`\n(?:[ \t]{0,12}\d{1,7}[→\t:])?${SPACE}(?=["']?(?:${OTHER_FIELD}|${VALUE_FIELD}))`;
const TO_FIRST_VALUE = new RegExp(
  source`["']?[,:]?${GAP}["']?${OTHER_FIELD}(?:(?!\);|\), ?\(["'][^"'\n]{0,80}["'],|\w\(["'])[^\n{}<>]|${NEXT_FIELD_LINE}){0,600}?(?<=[\s,])["']?${VALUE_FIELD}["']? {0,20}[:=]${SPACE}`,
  "iy",
);

/** A fallback and its first choice can each be an id while the other is a credential. */
function withoutIds(value: Value | undefined, label: Label): Value | undefined {
  if (!value) return undefined;
  const firstChoice = withoutIds(value.firstChoice, label);
  return onlyIdentifies(value.text, label.name, label.meaning) ? firstChoice : { ...value, firstChoice };
}

/** Where fields run into each other, `BY_FIELD` can pass over the entry's own value. This is the first that follows. */
export function firstValueInFields(text: string, label: Label): Value | undefined {
  const at = skip(TO_FIRST_VALUE, text, label.end);
  if (at === label.end) return undefined;
  // Amid a line and after a colon, it may be part of a description.
  const isField = text[at - 1] === "=" || /^[\s\d→]*[\w"'-]+ *: *$/.test(lineBefore(text, at, 80));
  const value = (isField ? inField : loosely)(text, at, label);
  return withoutIds(value, label);
}

export function valueOfLabel(text: string, label: Label, joins: Joins): Value | undefined {
  for (let group = 1; group < joins.length; group++) {
    const join = joins[group];
    if (join === undefined) continue;
    const value = JOINS[group - 1]?.[1](text, label.end + join.length, label);
    if (value) return isInQuery(text, label) ? value : withoutIds(value, label);
  }
  return undefined;
}
