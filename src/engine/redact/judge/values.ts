// The one idea of "a value that is not a reference, a type, a placeholder or prose".
import type { Meaning } from "./names.ts";
import { isRandom, isSequence, isUuid, isWords, piecesOf, wordShare } from "./texture.ts";
import { familiarShare, isGrammar } from "./vocabulary.ts";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const PLACEHOLDER = anyOf(
  /\[redacted:|x{6}|\*{3}|[•●…]|\.\.\.|#{4}|0{12}$|_{4}$/,
  /^<[\w\s./:'|-]*>$|^<\|.*\|>$|^\[[a-z\s_-]*\]$|^\([a-z\s_-]*\)$|^x+$|^(.)\1*$|^__[a-z_]+__$|^@[a-z_]+@$/,
  /(?:^|[^a-z\d])(?:your|insert|replace|enter|paste|put)[\s_-][a-z]{2}|^your[a-z]+$|[a-z][\s_-]here$|change[_-]?(?:me|this)$/,
  /^(?:n\/a|tbd|todo|fixme|foo|bar|baz|example|sample|dummy|fake)$|placeholder|redacted|(?:^|[_-])(?:example|dummy|fake)(?:[_-][a-z]+)+$/,
);

/** Stands for a credential, or for the lack of one. */
export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

const INTERPOLATION = anyOf(
  /[$#]\{[\w{!#@ ][^}]*\}|\{\{.*\}\}|\{%.*%\}|<%.*%>|%\(\w+\)[sd]|%\{\w+\}|^\{[\w.[\]'"():!]*\}$|<[a-z_-]{3,}>/,
  /^(?:[$#]\{|\{\{|\{\$|<%|<\?)|^\$\d$|^%[-\d.]*[a-z]$|^%[a-z_]{3,}%$|\\\([\w.]+\)|^\$\([a-z_][\w.-]*(?:\s|\)|$)|^`[a-z]+\s/,
);
const VARIABLE = /^(?:[$@:!*&]|\$env:|\$\$|\\\$)([A-Za-z_][\w.>:/-]*)!?$/;
const LOCATION = anyOf(
  /^[a-z][\w+.-]*:\/\/|^(?:arn|vault|env|file|secrets?|ssm|kms|ref|urn|sha\d+|md5):|^ENC[[(]|^projects\/[\w-]+\//,
  /^(?:~|\.\.?|<project>)[\\/]|^[a-z]:\\|^[\w.+-]+@[a-z][a-z\d-]*(?:\.[a-z\d-]+)*\.[a-z]{2,}$/,
  /^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|pfx|jks|env|[cm]?[jt]sx?|py|go|rs|md|html|png|svg|conf|toml|gpg|enc|age)$/,
  /^[~^<>=v]*\d+\.\d+(?:\.[\dx*]+)*(?:[-+ ].*)?$|^\d{4}-\d\d-\d\d(?:[T ].*)?$|^#[\da-f]{3,8}$|^\d+(?:ms|s|m|h|d|px|em|rem|%)$/,
);

/** Says where the credential is kept, or is plainly some other kind of thing. */
export function isReference(value: string): boolean {
  if (INTERPOLATION.test(value) || LOCATION.test(value)) return true;
  const variable = VARIABLE.exec(value)?.[1];
  if (variable !== undefined) return /^[A-Z_][A-Z\d_]*$/.test(variable) || isWords(variable.replaceAll("->", "."));
  if (/^\/(?:tmp|var|run|etc|home|usr|opt|Users|private|mnt|dev|srv|root|nix)\//.test(value)) return true;
  return /^\/[\w.@-]+(?:\/[\w.@-]*)*$/.test(value) && wordShare(value) > 0.55 && !isRandom(value);
}

const PATTERN_SYNTAX = /\[\^|\[[a-z\d]-[a-z\d]|\(\?[:=!<]|\\[dswb][+*{]|\.[*+]\??[)$]/i;

/** Words as a person picks them for a password, not as they name a thing or form a sentence. */
function isChosenWords(value: string): boolean {
  if (/[^ -~]/.test(value)) return /^\p{Script=Latin}{6,}$/u.test(value) && !/^\p{Lu}/u.test(value);
  if (/^[A-Z\d]+(?:_[A-Z\d]+)+$|^\w+(?:(?:\.|::?|\/)\w+)+$|[.:]$|^[-_.]/.test(value)) return false;
  if (!value.includes(" ")) return familiarShare(value) < 0.5 || /[a-z]\d$/.test(value);
  const words = value.split(" ");
  return words.length >= 3 && /^[a-z ]+$/.test(value) && !words.some(isGrammar) && familiarShare(value) < 0.3;
}

/** Several words with spaces between, whatever their punctuation. */
const isSentence = (value: string): boolean =>
  /\s/.test(value) && (wordShare(value) > 0.6 || value.split(/\s+/).some(isGrammar) || /[^\0-~]/.test(value));

/** How surely the syntax joins a value to its name. Under a `loose` join, words are never taken. */
export type Join = "firm" | "loose";

const MIN_LENGTH = { password: 4, token: 8, hint: 16 };
const MAX_SPACED_LENGTH = 100;
const TOKEN_CHARACTERS = /^[\w+/=.~:%|$!*@#^&-]+$/;

/** A call, a link or a comparison, as manuals quote them. */
const QUOTED_CODE = /^[\w.]+\((?:[a-z_, .]*)\)$|\]\(|:\/\/|^[a-z_.]+=[A-Za-z_]*$/;
/** What tells a password from the next word of a sentence. */
const UNLIKE_A_WORD = /\d|\p{L}[@$!#%^&*+?]+\p{L}|^\p{Lu}\p{Ll}+\p{Lu}.*[!@#$%*]$/u;

export function isCredential(value: string, meaning: Meaning, join: Join = "firm"): boolean {
  if (value.length < MIN_LENGTH[meaning] || !/[\p{L}\d]/u.test(value)) return false;
  if (meaning === "hint") {
    return TOKEN_CHARACTERS.test(value) && hasGeneratedPart(value) && !isPlaceholder(value) && !isReference(value);
  }
  if (isPlaceholder(value) || isReference(value) || PATTERN_SYNTAX.test(value)) return false;
  if (QUOTED_CODE.test(value) && (!isRandom(value) || value.includes("://"))) return false;
  if (value.length > MAX_SPACED_LENGTH && value.includes(" ")) return false;
  if (isWords(value)) return meaning === "password" && join === "firm" && isChosenWords(value);
  if (isSentence(value)) return meaning === "password" && join === "firm" && isSpacedPassword(value);
  if (/^[\d.,_-]+$/.test(value)) return /^\d+$/.test(value) && value.length >= (meaning === "password" ? 6 : 16);
  if (meaning === "token")
    return isRandom(value) || (/\d.*\d/.test(value) && familiarShare(value) < 1) || /\d{3}/.test(value);
  return (
    join === "firm" || (value.length >= 6 && (UNLIKE_A_WORD.test(value) || (value.length >= 8 && isRandom(value))))
  );
}

/** "Blue Horse 42!", but not "At least 8 characters". */
const isSpacedPassword = (value: string): boolean =>
  /^[!-~]+(?: [!-~]+){1,7}$/.test(value) &&
  /\d/.test(value) &&
  familiarShare(value) < 0.3 &&
  !value.split(" ").some(isGrammar);

const STAND_IN =
  /^(?:(?:my|the|your|some|db|user)?[_-]?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[_-]?)?key)|public|string|true|false|null|none)$/i;

/** For a place that can hold nothing but a password, so that any word counts. */
export const isPassword = (value: string): boolean =>
  value.length >= 3 &&
  /[\p{L}\d]/u.test(value) &&
  !STAND_IN.test(value) &&
  !/^[A-Z]+(?:_[A-Z]+)+$|^\s/.test(value) &&
  !isGrammar(value) &&
  !isPlaceholder(value) &&
  !isReference(value) &&
  !PATTERN_SYNTAX.test(value);

/** For what follows a vendor's mark, which needs only to be no name and no stand-in. */
export const isGenerated = (value: string): boolean =>
  !isPlaceholder(value) &&
  !/EXAMPLE(?:KEY)?$/.test(value) &&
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
  if (value.length < MIN_DISTINCTIVE_LENGTH || isPlaceholder(value)) return false;
  if (/^\d+$/.test(value)) return value.length >= 12;
  if (!isWords(value))
    return isRandom(value) || familiarShare(value) < 1 || /\d{3}|\d\d[^\w\s]|[^\w\s.-]\d/.test(value);
  const words = piecesOf(value).length;
  return familiarShare(value) < 0.3 && (words >= 3 || (words === 1 && value.length >= 14));
}
