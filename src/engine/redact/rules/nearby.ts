// Where no syntax that we know joins a name to a value, a value that looks like nothing but a credential still goes.
import { isFingerprint, onlyIdentifies } from "../judge/ids.ts";
import { identifies, namesASetting } from "../judge/names.ts";
import { isCredential, isStriking } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import type { Label } from "./readers.ts";
import { bareAt, inFull, isCode, valueAt } from "./reading.ts";
import { byPattern, lineAfter, lineBefore, type Match, matchAt, type Rule, skip } from "./rule.ts";

const REACH = 140;
const DELIMITED = /(?:["']|q\{|\[\[)([^\s"'{}[\]\\]{8,})(?=\\?["'}]|\]\]|\\[rn]["'])/g;
/** The name of another field, whose value is its own. */
const OTHER_FIELD = /([A-Za-z_][\w-]*)["']?\s*[:=]\s*[bru@]?\\?["'{]$/;
const VALUE_FIELD = /value|default|content|text|data|body|^v$|^val$|string|current|new/i;
/** Its first argument is the name of a stored secret. */
const LOOKS_UP_SECRET = /(?:get|read|load|fetch|find|has|delete)_?secret\w*\(["']$/i;
const STATEMENT_ENDS = /;\s|\n\s*[}\])]|\n\s*\n|\n\s*- |\},? ?\{/;
const ALONE_BELOW =
  /[^\n]{0,100}\n(?:[ \t\r]*(?:```\w{0,9})?\r?\n){0,2}[ \t]{0,40}(?:1[→\t])?(?=\S{8,600}[ \t\r]*(?:\n|$))/y;

function inStatement(text: string, label: Label): Span | undefined {
  const ahead = text.slice(label.end, label.end + REACH + 200);
  for (let match = matchAt(DELIMITED, ahead, 0); match; match = DELIMITED.exec(ahead)) {
    const value = match[1] as string;
    const index = DELIMITED.lastIndex - value.length;
    const gap = ahead.slice(0, index);
    if (index > REACH || STATEMENT_ENDS.test(gap) || gap.includes("[redacted:")) break;
    if (!isStriking(value, label.meaning)) continue;
    if (isFingerprint(value) && onlyIdentifies(value, label.name, label.meaning)) break;
    if (LOOKS_UP_SECRET.test(label.name + gap) && /^[a-z]+\d+$/.test(value)) continue;
    const field = OTHER_FIELD.exec(gap)?.[1];
    const isOwn = field
      ? VALUE_FIELD.test(field) && !identifies(field)
      : gap.length < 50 && !/\n.*\n|\n.{24}|\w \w+ \w+ /.test(gap);
    return isOwn ? { start: label.end + index, end: label.end + index + value.length } : undefined;
  }
  return undefined;
}

/** The answer to a prompt, or the output of a command that names a secret. */
function onLineBelow(text: string, label: Label): Span | undefined {
  const lead = matchAt(ALONE_BELOW, text, label.end)?.[0];
  if (!lead) return undefined;
  const rest = lineAfter(text, label.end, 100).trim();
  const isCommand = /^\s*[$%>] /.test(lineBefore(text, label.start, 200));
  if (!isCommand && !/^["'*]{0,2}$|[:?：]$/.test(rest)) return undefined;
  const value = valueAt(text, label.end + lead.length);
  const isWhole = /^["'`]?\s*$/.test(lineAfter(text, value.end, 4)) && !/^[A-Za-z_]+[=:]./.test(value.text);
  return isWhole && isStriking(value.text, label.meaning) && !isCode(value.text) ? value : undefined;
}

const FEW_WORDS = /(?: {1,20}[^\s\d(){}=;,.]{1,12}){1,3} {1,20}(?=\S{8,64}[ \r]{0,4}(?:\n|$))/y;
/** What leads from a value to the name that follows it. */
const LEADS = {
  calledSo: String.raw` (?:is|as|for) (?:the|my|our|your|its|an?) (?:[\w']{1,240} ){0,3}`,
  writtenTo: String.raw`> ?[\w~$./-]{0,240}`,
  valueFirst: `(?:name|key)["']? ?[:=] ?["']?`,
};
const AFTER_A_LEAD = new RegExp(`(?<=${Object.values(LEADS).join("|")})`, "iy");
const CALLED_SO = new RegExp(String.raw`(?<![^\s"'\x60(])([^\s"'\x60]{8,200})["'\x60]?,?${LEADS.calledSo}$`, "d");
const WRITTEN_TO = new RegExp(
  String.raw`(?:echo|printf)(?: -\w+| '%s')? ["']?([^\s"']{8,200})["']? ?>?${LEADS.writtenTo}$`,
  "d",
);
const VALUE_FIRST = new RegExp(
  String.raw`["']?value["']? ?[:=] ?["']?([^\s"']{4,200}?)(?<!\\[nr])["']?(?:,\s{0,40}|\s{1,40})["']?${LEADS.valueFirst}$`,
  "di",
);

/** A form's field is written the same way, with a variable for its value, so a word counts only for a setting's name. */
const isValueOf = ({ name, meaning }: Label, value: string) =>
  isCredential(value, meaning, namesASetting(name) && /^[a-z]+$/.test(value) ? "firm" : "loose") &&
  !onlyIdentifies(value, name, meaning);

function beforeLabel(text: string, label: Label): Span | undefined {
  if (!matchAt(AFTER_A_LEAD, text, label.start)) return undefined;
  const from = Math.max(0, label.start - 240);
  const before = text.slice(from, label.start);
  const last = before.at(-1);
  const pattern =
    last === '"' || last === "'" || before.endsWith("name: ") || before.endsWith("key: ")
      ? VALUE_FIRST
      : before.includes(">") && WRITTEN_TO.test(before)
        ? WRITTEN_TO
        : CALLED_SO;
  if (pattern === CALLED_SO && !/ (?:is|as|for) /.test(before.slice(-50))) return undefined;
  const span = pattern.exec(before)?.indices?.[1];
  const value = span ? before.slice(...span) : "";
  const isTelling = isStriking(value, label.meaning) || (pattern === VALUE_FIRST && isValueOf(label, value));
  return span && isTelling && !isCode(value) ? { start: from + span[0], end: from + span[1] } : undefined;
}

/** A few words on, in whatever language or listing. A user's name can stand there too, so more is asked of it. */
function laterOnLine(text: string, label: Label): Span | undefined {
  const lead = label.meaning === "password" ? matchAt(FEW_WORDS, text, label.end) : null;
  if (!lead || identifies(lead[0]) || /user|for|by/i.test(lead[0].slice(-8))) return undefined;
  const value = bareAt(text, label.end + lead[0].length);
  const isTelling = /^(?=.*[a-z])(?=.*[A-Z])/.test(value.text) && isStriking(value.text, "password");
  return isTelling && !isCode(value.text) ? value : undefined;
}

/** The name has its value, which an earlier hand-off removed. */
const HAS_PLACEHOLDER = /["']?(?:,? ?["']?value["']?)? ?[:=] ?["']?(?:[A-Za-z]{1,12} )?\[redacted:/y;

export function valueNear(text: string, label: Label): Span | undefined {
  if (label.meaning === "hint" || label.meaning === "qualified") return undefined;
  const value =
    inStatement(text, label) ?? onLineBelow(text, label) ?? laterOnLine(text, label) ?? beforeLabel(text, label);
  return value && !matchAt(HAS_PLACEHOLDER, text, label.end) ? value : undefined;
}

const SECTION = /(?:["']? ?[:=] ?[{(]?|\]| \{)[ \t\r]*\n/y;
const ENTRY = /^(?:- )?["']?([\w.@/-]+)["']? ?(?::|=>?) */;
const MARGIN = /[ \t]*(?:\d+[→\t][ \t]*)?/y;
const MAX_SECTION_LINES = 40;

/** Reports what stands in the entries that are indented like the first, and returns where they end. */
function entriesFrom(
  text: string,
  from: number,
  lines: number,
  isSecret: (value: string, name: string) => boolean,
  found: (match: Match) => void,
): number {
  let indent: number | undefined;
  let start = from;
  for (
    let left = lines;
    left > 0 && start < text.length;
    left--, start = text.indexOf("\n", start) + 1 || text.length
  ) {
    const line = lineAfter(text, start, 400);
    const margin = skip(MARGIN, line, 0);
    const rest = line.slice(margin).trimEnd();
    // Only indentation shows that entries go on after a blank line.
    if (rest.startsWith("#") || (indent && !rest)) continue;
    indent ??= margin;
    if (margin > indent) continue;
    const [lead, name = ""] = ENTRY.exec(rest) ?? [];
    if (!lead || margin < indent) break;
    const value = valueAt(text, start + margin + lead.length);
    if (isSecret(value.text, name) && (value.quoted || !isCode(value.text))) found(inFull(text, value));
  }
  return start;
}

/** Under a heading such as `secrets:` or `[api_keys]`, the entries are named after what they open. */
export function valuesInSection(text: string, label: Label, found: (match: Match) => void): void {
  const heading = label.isPlural ? matchAt(SECTION, text, label.end)?.[0] : undefined;
  if (!heading) return;
  const meaning = label.meaning === "password" ? "password" : "token";
  const isSecret = (value: string, name: string) =>
    !identifies(name) &&
    !/user|host|key$|bucket|region|project|account|tenant/i.test(name) &&
    isStriking(value, meaning);
  entriesFrom(text, label.end + heading.length, MAX_SECTION_LINES, isSecret, found);
}

const KIND_SECRET = /"?[Kk]ind"?: "?[Ss]ecret\b/y;

/** Both stop at the next `kind: Secret`, so no text is read more than twice. */
function manifestPatterns(column: number) {
  // Another manifest has its keys no further in. A comment or an owner's kind has not, and JSON's indentation says little.
  const margin = String.raw`\n[ \t\d→+{-]{0,${column}}"?`;
  const edge = String.raw`\n---|${margin}kind(?::|": ?"ConfigMap)|${KIND_SECRET.source}`;
  return {
    before: new RegExp(String.raw`(?<=(?:^|${edge}|${margin}(?:apiVersion|kind"))([\s\S]{0,65536}?))`, "y"),
    after: new RegExp(String.raw`(?:(?!${edge})[\s\S]){0,65536}`, "y"),
  };
}

const patternsByColumn: ReturnType<typeof manifestPatterns>[] = [];

/** The manifest whose `kind: Secret` stands at `at`. */
function manifestAround(text: string, at: number): Span {
  const margin = /^[ \t\d→+{-]*/.exec(lineBefore(text, at, 40))?.[0] ?? "";
  // A line number can gain a digit.
  const column = margin.length + Number(/\d/.test(margin));
  patternsByColumn[column] ??= manifestPatterns(column);
  const { before, after } = patternsByColumn[column];
  return { start: at - (matchAt(before, text, at)?.[1]?.length ?? 0), end: skip(after, text, at + "kind".length) };
}

const DATA_OF_SECRET = /^[ \t\d→]*(?:"?(?:stringD|d)ata"?: ?\{?)[ \t\r]*\n/gm;
const PUBLIC_ENTRY = /user|host|port|name|\.(?:crt|pub)$|database/i;
const isSecretOutput = (value: string) => isStriking(value, "password");
const isSecretEntry = (value: string, name: string) =>
  !PUBLIC_ENTRY.test(name) && (isSecretOutput(value) || /^(?:[A-Za-z\d+/]{4}){2,}[A-Za-z\d+/=]{4}$/.test(value));

export const NEARBY_RULES: Rule[] = [
  {
    id: "secret",
    keywords: ["kind: secret", '"kind": "secret"'],
    find(text, at, found) {
      if (!matchAt(KIND_SECRET, text, at)) return undefined;
      const { start: from, end: to } = manifestAround(text, at);
      const upToEnd = text.slice(0, to);
      for (let heading = matchAt(DATA_OF_SECRET, upToEnd.slice(from), 0); heading;) {
        const first = from + heading.index + heading[0].length;
        const end = entriesFrom(upToEnd, first, Number.POSITIVE_INFINITY, isSecretEntry, found);
        heading = matchAt(DATA_OF_SECRET, upToEnd.slice(from), end - from);
      }
      return undefined;
    },
    catches: ["apiVersion: v1\ndata:\n  stripe: «{b43}=»\n  username: ZGFuYS1yZXllcw==\nkind: Secret"],
    spares: ["apiVersion: v1\nkind: SecretStore\ndata:\n  checksum: {h32}"],
  },
  {
    id: "secret",
    keywords: [
      "openssl rand",
      "wg genkey",
      "wg genpsk",
      "token_hex(",
      "token_urlsafe(",
      "pwgen",
      "randomBytes(",
      "rails secret",
    ],
    find: byPattern(
      /[^\n]{0,100}\n(?<secret>[^\s"'`]{12,600})(?=\r?\n|$)/dy,
      (value) => isSecretOutput(value) && !isCode(value),
    ),
    catches: ["$ openssl rand -hex 32\n«{h64}»"],
    spares: ["openssl rand -hex 32\n./restart-v2.sh"],
  },
  {
    id: "secret",
    keywords: ["secret set", "secret create", "secrets create", "secrets set", "create secret", "SecureString"],
    find(text, at, found) {
      const command = text.slice(at, at + 600).split(/\n(?<![\\,]\r?\n)/, 1)[0] as string;
      for (const { 0: lead, index } of command.matchAll(
        /--from-literal[= ]["']?[\w.-]+=|--(?:value|body)[= ]|"Value": ?/g,
      )) {
        const start = at + index + lead.length;
        const value = /["']/.test(text.charAt(start)) ? valueAt(text, start) : bareAt(text, start);
        if (!/user|host/i.test(lead) && isSecretOutput(value.text)) found(inFull(text, value));
      }
      return at + 16;
    },
    catches: [
      "kubectl create secret generic app --from-literal=stripe=«{h32}»",
      "az keyvault secret set --name db --value '«K{a9}42»'",
    ],
    spares: ["kubectl create secret generic app --from-literal=region=eu-west-1"],
  },
];
