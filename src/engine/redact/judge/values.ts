// The one idea of "a value that is not a reference, a type, a placeholder or prose".
import { isBuiltFromParts, isMasked, runsOnFromRemoved, withoutMarks, withoutRemoved } from "./marks.ts";
import { isSecretWord, type Meaning } from "./names.ts";
import {
  hasRandomStretch,
  isMixedRandom,
  isRandom,
  isSequence,
  isUuid,
  isWords,
  piecesOf,
  wordShare,
} from "./texture.ts";
import { familiarShare, isGrammar } from "./vocabulary.ts";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const PLACEHOLDER = anyOf(
  /\[redacted:|x{6}|\*{3}|[•●…]|\.\.\.|#{4}|0{12}$|_{4}$/,
  /^<[\w\s./:'|-]*>$|^<\|.*\|>$|^\[[a-z\s_-]*\]$|^\([a-z\s_-]*\)$|^(.)\1*$|^__[a-z_]+__$|^@[a-z_]+@$/,
  /(?:^|[^a-z\d])(?:your|insert|replace|enter|paste|put)[\s_-][a-z]{2}|^your[a-z]+$|[a-z][\s_-]here$|change[_-]?(?:me|this)$/,
  /^(?:n\/a|tbd|todo|fixme|foo|bar|baz|example|sample|dummy|fake)$|placeholder|redacted|[a-z\d]example(?:key)?$|(?:^|[_-])(?:example|dummy|fake)(?:[_-][a-z]+)+$/,
);

/** Stands for a credential, or for the lack of one. */
export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

const INTERPOLATION = anyOf(
  /[$#]\{[\w{!#@ ][^}]*\}|\{\{.*\}\}|\{%.*%\}|<%.*%>|%\(\w+\)[sd]|%\{\w+\}|^\{[\w.[\]'"():!]*\}$/,
  /^(?:[$#]\{|\{\{|\{\$|<%|<\?)|^\$\d$|^%s(?:\W%s)+$|^:\w+:|^\$\w+::|^\$\w+\{\w+\}$|^\$[a-z_]{2,}(?:\W\$[a-z_]{2,})+$|^%[-\d.]*[a-z]$|^%[a-z_][\w():.]{2,}%$|\\\([\w.]+\)|^\$\([a-z_][\w.-]*(?:\s|\)|$)|^`[a-z]+\s/,
);
const VARIABLE = /^(?![@!*&][A-Z]+\d{2,}!?$)(?:[$@:!*&]|\$env:|\$\$|\\\$)([A-Za-z_][\w.>:/-]*)!?$/;
const LOCATION = anyOf(
  /^[a-z][\w+.-]*:\/\/|^(?:arn|vault|env|file|secrets?|ssm|kms|ref|urn|sha\d+|md5):|^ENC[[(]|^projects\/[\w-]+\//,
  /^(?:~|\.\.?|<project>)[\\/]|^[a-z]:\\|^[\w.+-]+@[a-z][a-z\d-]*(?:\.[a-z\d-]+)*\.[a-z]{2,}$/,
  /^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|pfx|jks|env|[cm]?[jt]sx?|py|go|rs|md|html|png|svg|conf|toml|gpg|enc|age|sql|log|sh|jsonl|jpe?g|webp|pdf|csv|xml|zip|gz|rb|php|java)$/,
  /^[~^<>=v]*\d+\.\d+(?:\.[\dx*]+)*(?:[-+ ].*)?$|^\d{4}-\d\d-\d\d(?:[T ].*)?$|^#[\da-f]{3,8}$|^0x[\da-f]{40}$|^(?:\d{1,3}|1024|2048|4096)-[a-z]{3,}$|^A[A-Z\d]{19}\/\d{8}\/|^(?:ISO|UTF|RFC|\[RFC)-?\d(?![a-z\d]{12}|[\w+/-]{19})|^(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|local|test|internal)(?::\d+)?$|^\d+(?:ms|s|m|h|d|px|em|rem|%)$/,
);
const OTHER_THING = anyOf(
  // How a browser test finds the field, and how a page styles it.
  /^(?:input|form)?[#.][a-z-]{0,40}(?:pass(?:word|wd)|secret|token)[a-z_-]*\d?$|^[a-z]*\[[a-z-]+[*^$]?=[^\]]+\]$|^\/\/[a-z*]+\[/,
  /^(?:text|bg|border|colou?r)-[a-z]+-\d{1,2}0(?: |$)|^(?:mdi|fa|bi|icon)(?:-[a-z]+){1,3}$/,
  // Addresses, amounts, bounds and migrations.
  /^\d{1,3}(?:\.\d{1,3}){3}[:/]\d{1,5}$|^unix:\/|^[\d.]+%$|^[\d.]{1,4}[km]?[/x][\d.]{1,4}[km]?$|^\d+k-\d+k$/,
  /^(?:min|max):\d+$|^\d{4,14}(?:_[a-z]+){3,}$/,
  // Standards, advisories and products.
  /^(?:http\/|oauth|tlsv?)\d(?:\.\d)?$|^(?:cwe|cve)-[\d-]+$|^ghsa(?:-\w{4}){3}$|^(?:1password|2fa)-[a-z]+$/,
  /^(?:aes|sha|rsa|pbkdf)-?(?:[123]|128|192|256|384|512|2048|4096)(?:[-_](?:[a-z]{3,4}|sha\d+)|\([a-z]+\))?$/,
  // An expression of an Azure template.
  /^\[[a-z]+\(.*\)[\w.]*\]$/,
);

/** Says where the credential is kept, or is plainly some other kind of thing. */
export function isReference(value: string): boolean {
  if (
    INTERPOLATION.test(value) ||
    /<(?:[A-Z_-]{3,}|[A-Z]?[a-z_-]{3,}(?:[A-Z][a-z]{2,}){0,3})>/.test(value) ||
    LOCATION.test(value) ||
    OTHER_THING.test(value)
  )
    return true;
  const variable = VARIABLE.exec(value)?.[1];
  if (variable !== undefined) return /^[A-Z_][A-Z\d_]*$/.test(variable) || isWords(variable.replaceAll("->", "."));
  if (/^\/(?:tmp|var|run|etc|home|usr|opt|Users|private|mnt|dev|srv|root|nix)\//.test(value)) return true;
  return /^\/[\w.@-]+(?:\/[\w.@-]*)*$/.test(value) && wordShare(value) > 0.55 && !isRandom(value);
}

const PATTERN_SYNTAX =
  /^(?:\\(?:x[\da-f]{2}|u[\da-f]{4}|[0nrt])){1,3}$|^\\b\(|\[\\[xu]|\[\^|\[[a-z\d]-[a-z\d]|\(\?[:=!<]|\\[dswb][+*{]|\.[*+]\??[)$]/i;

/** Opens a remark in a manual or on a form. */
const CALLOUT = /^(?:Note|Notice|Hint|Tip|Warning|Caution|Important|Attention)$/;

/** Words as a person picks them for a password, not as they name a thing or form a sentence. */
function isChosenWords(value: string): boolean {
  if (isSecretWord(value) || CALLOUT.test(value)) return false;
  if (/[^ -~]/.test(value)) return /^\p{Script=Latin}{6,}$/u.test(value) && !/^\p{Lu}/u.test(value);
  if (/^[A-Z\d]+(?:_[A-Z\d]+)+$|^\w+(?:(?:\.|::?|\/)\w+)+$|[.:_]$|^[-_.]|^k[A-Z]+$/.test(value)) return false;
  if (!value.includes(" ")) return familiarShare(value) < 0.5 || /[a-z]\d$/.test(value);
  const words = value.split(" ");
  return words.length >= 3 && /^[a-z ]+$/.test(value) && !words.some(isGrammar) && familiarShare(value) < 0.3;
}

/** Several words with spaces between, whatever their punctuation. */
const isSentence = (value: string): boolean =>
  /\s/.test(value) && (wordShare(value) > 0.6 || value.split(/\s+/).some(isGrammar) || /[^\0-~]/.test(value));

/** How surely the syntax joins a value to its name. Under a `loose` join, a word is never taken. */
export type Join = "firm" | "loose";

const MIN_LENGTH = { password: 4, token: 8, qualified: 8, hint: 16 };
const MAX_SPACED_LENGTH = 100;
const TOKEN_CHARACTERS = /^[\w+/=.~:%|$!*@#^&-]+$/;

/** Cache keys, dated ids, paths and fields: what is generated in them only tells one from another. */
const NAMED_PARTS =
  /^\d{4}-\d\d-\d\d|^[a-z_]{4,}=[^=]|^[a-z]{4,}:[\da-f-]+$|^\.?(?:[a-z_-]{3,}\/){2}|^(?:[A-Za-z][a-z\d]{1,11}[.:-]){3}.*[\da-f]{32}$/;
const MADE_UP = /^(?:test|fake|mock|dummy|example|sample|invalid|expired|valid|some|my)[_-]/i;

/** A call, a link or a comparison, as manuals quote them. */
const QUOTED_CODE =
  /^[\w.]+\((?:[a-z_, .]*)\)+$|\]\(|:\/\/|^[a-z_.]+=[A-Za-z_]*$|^[a-z_]{4,}(?:\|[a-z_]+(?::[\w,]+)?)+$|^[\\"]+[a-z_.]+[\\"]+$/;
/** What tells a password from the next word of a sentence. */
const UNLIKE_A_WORD = /\d|\p{L}[@$!#%^&*?]+\p{L}|^\p{Lu}\p{Ll}+\p{Lu}.*[!@#$%*]$/u;

export function isCredential(value: string, meaning: Meaning, join: Join = "firm"): boolean {
  if (value.length < MIN_LENGTH[meaning] || !/[\p{L}\d]/u.test(value)) return false;
  if (meaning === "qualified") return isStriking(value, "password");
  if (meaning === "hint") {
    const isToken =
      TOKEN_CHARACTERS.test(value) ||
      (/^[!-[\]-~]{32,}$/.test(value) && wordShare(value) < 0.3 && !PATTERN_SYNTAX.test(value));
    return (
      isToken && !NAMED_PARTS.test(value) && hasGeneratedPart(value) && !isPlaceholder(value) && !isReference(value)
    );
  }
  // Nearly all that follows a token's name is code, which this spares the patterns below.
  if (meaning === "token" && !/\d|\[redacted:/.test(value) && !isRandom(value)) return false;
  if (isPlaceholder(value) || isReference(value)) return isCredentialAroundMarks(value, meaning);
  if (PATTERN_SYNTAX.test(value)) return false;
  if (QUOTED_CODE.test(value) && (!isMixedRandom(value) || value.includes("://"))) return false;
  if (value.length > 24 && /abcdef/i.test(value) && isSequence(value)) return false;
  if (value.length > MAX_SPACED_LENGTH && value.includes(" ")) return false;
  if (isWords(value)) return meaning === "password" && (join === "firm" ? isChosenWords(value) : isPassphrase(value));
  if (isSentence(value)) return meaning === "password" && join === "firm" && isSpacedPassword(value);
  if (meaning === "token" && /\s\S+\s/.test(value)) return false;
  if (/^\d{4,8}(?:-\d{4,8}){3,}$/.test(value)) return meaning === "password";
  if (/^[\d.,_-]+$/.test(value)) return /^\d+$/.test(value) && value.length >= (meaning === "password" ? 6 : 16);
  if (meaning === "token")
    return (
      isRandom(value) ||
      (!MADE_UP.test(value) && ((/\d.*\d/.test(value) && familiarShare(value) < 1) || /\d{3}/.test(value)))
    );
  return (
    join === "firm" ||
    (value.length >= 6 && (UNLIKE_A_WORD.test(value) || (value.length >= 12 ? isRandom(value) : isMixedRandom(value))))
  );
}

/** Whether a value that has the mark of a stand-in or a template also has a credential's worth of its own characters. */
function isCredentialAroundMarks(value: string, meaning: Meaning): boolean {
  const own = withoutMarks(value);
  if (own === value || /\s/.test(own)) return false;
  if (runsOnFromRemoved(value)) return true;
  if (isPlaceholder(own) || isReference(own)) return false;
  if (withoutRemoved(value) !== value) return isCredential(own.replace(/^\W+/, ""), meaning, "loose");
  if (meaning !== "password" || isMasked(value)) return false;
  return isBuiltFromParts(value)
    ? isStriking(own, meaning)
    : isCredential(own, meaning, value.includes("...") ? "loose" : "firm");
}

/** Three or more uncommon words, as a generator or a careful person strings them together. */
export const isPassphrase = (value: string): boolean =>
  /^[a-z]{3,}(?:[ -][a-z]{3,}){2,}$/.test(value) &&
  familiarShare(value) === 0 &&
  !/(?:ed|ing|tion|ly|able)\b/.test(value);

const NUMBERED_NAME = /^[A-Za-z]+(?:[_.:/-][A-Za-z\d]+)+$|^\W|[=()<>,;]/;

/** Whether a value would be taken for a credential even at some distance from its name. */
export function isStriking(value: string, meaning: Meaning): boolean {
  if (isCredential(value, "hint")) return true;
  if (meaning === "token" || meaning === "hint" || value.length < 8 || !isCredential(value, "password", "loose"))
    return false;
  if (isPassphrase(value)) return value.split("-").length > 3;
  if (!/[A-Za-z]{2}/.test(value) || /\s/.test(value)) return false;
  if (/^[A-Za-z]+\d{2,}[!@#$%*?]*$/.test(value)) return !isWords(value) && familiarShare(value) < 1;
  if (/^[a-z\d]+$/.test(value)) return value.length >= 12 && /[g-z]/.test(value) && isRandom(value);
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value);
  const isName = NUMBERED_NAME.test(value) && !(/^\w[\w.-]*$/.test(value) && hasRandomStretch(value));
  return isMixed && !isName && (isRandom(value) || /\d.*[!@#$%*]|[!@#$%*].*\d/.test(value));
}

/** "Blue Horse 42!", but not "At least 8 characters". */
const isSpacedPassword = (value: string): boolean =>
  /^[!-~]+(?: [!-~]+){1,7}$/.test(value) &&
  /\d/.test(value) &&
  familiarShare(value) < 0.3 &&
  !value.split(" ").some(isGrammar);

const STAND_IN =
  /^(?:(?:my|the|your|some|db|user)?[_-]?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[_-]?)?key)|x-oauth-basic|public|string|true|false|null|none)$/i;

/** For a place that can hold nothing but a password, so that any word counts. */
export const isPassword = (value: string): boolean =>
  value.length >= 3 &&
  /[\p{L}\d]/u.test(value) &&
  !STAND_IN.test(value) &&
  !/^[A-Z]+(?:_[A-Z]+)+$|^\s/.test(value) &&
  !isGrammar(value) &&
  (!(isPlaceholder(value) || isReference(value)) || isCredentialAroundMarks(value, "password")) &&
  !PATTERN_SYNTAX.test(value);

/** For what follows a vendor's mark, which needs only to be no name and no stand-in. */
export const isGenerated = (value: string): boolean =>
  !isPlaceholder(value) &&
  !(/(?:[_-][a-z]{3,}){2}/.test(value) && !/[A-Za-z\d]{14}/.test(value)) &&
  (isRandom(value) ||
    (/[A-Za-z\d]{16}/.test(value) &&
      !isSequence(value) &&
      familiarShare(value) < 0.5 &&
      (wordShare(value) < 0.75 || /^[A-Z\d]+$/.test(value))));

/** Long and random as a whole, and not merely a name with a short suffix. */
export function hasGeneratedPart(value: string): boolean {
  return (
    isUuid(value) || (isRandom(value) && (/[A-Za-z\d]{12}/.test(value) || piecesOf(value).length > value.length / 3))
  );
}

const MIN_DISTINCTIVE_LENGTH = 8;

/** Whether a credential is unlike anything else in a session, so that it can be removed wherever it stands. */
export function isDistinctive(value: string): boolean {
  if (value.length < MIN_DISTINCTIVE_LENGTH) return false;
  if (isPlaceholder(value)) return withoutRemoved(value) === value && isCredentialAroundMarks(value, "password");
  if (/^\d+$/.test(value)) return value.length >= 12;
  if (!isWords(value))
    return isRandom(value) || familiarShare(value) < 1 || /\d{3}|\d\d[^\w\s]|[^\w\s.-]\d/.test(value);
  const words = piecesOf(value).length;
  return familiarShare(value) < 0.3 && (words >= 3 || (words === 1 && value.length >= 14));
}
