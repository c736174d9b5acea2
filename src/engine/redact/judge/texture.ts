// Whether characters read as words, or were drawn at random.

/** For each letter, those that commonly follow it in English and in identifiers. */
const FOLLOWERS =
  "a:bcdfgiklmnprstuvwxyz b:aceijlorsuy c:acdehiklmorstuy d:abdefgilorsuy e:abcdefgilmnopqrstuvwxy f:aefilorstuy " +
  "g:aeghilnorsu h:aeilmortuy i:abcdefgklmnopqrstvxz j:aeosu k:aeis l:acdefilopstuvy m:abeilmnopsuy " +
  "n:acdefgiklnopstuvy o:abcdfgijklmnoprstuvwxy p:acdehiloprstuy q:u r:abcdefgiklmnoprstuvy s:acdefhiklmnopqrstuwy " +
  "t:acdefhilmoprstuwy u:abcdefgilmnoprst v:aeio w:aehinors x:ceipt y:eilmnopst z:aei";

/** By the low five bits of each letter, which ignore its case. */
const pairIndex = (first: number, second: number) => ((first & 31) << 5) | (second & 31);

const COMMON_PAIRS = new Uint8Array(1024);
for (const row of FOLLOWERS.split(" ")) {
  for (let follower = 2; follower < row.length; follower++)
    COMMON_PAIRS[pairIndex(row.charCodeAt(0), row.charCodeAt(follower))] = 1;
}

/** 1 if the second letter commonly follows the first, and otherwise 0. */
export const commonness = (first: number, second: number): number => COMMON_PAIRS[pairIndex(first, second)] as number;

const followsCommonly = (word: string, at: number) => commonness(word.charCodeAt(at - 1), word.charCodeAt(at)) === 1;

/** Tells one of `words`, in any case. A set is slower at turning others down, since V8 interns each that it is asked about. */
export const oneOf = (words: string[]): RegExp => new RegExp(`^(?:${words.join("|")})$`, "i");

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const LETTERS_PER_RARE_PAIR = 6;

/** Cuts at punctuation and at each change of case or to digits: `apiKey2` is api, Key, 2. */
export const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

function isPronounceable(piece: string): boolean {
  if (piece.length < 3 || !/[aeiouy]/i.test(piece)) return false;
  let rare = 0;
  for (let index = 1; index < piece.length; index++) if (!followsCommonly(piece, index)) rare++;
  return rare <= (piece.length + 1) / LETTERS_PER_RARE_PAIR;
}

const ABBREVIATIONS = `id db to of is in on by at as or no my ui io js ts ip os up it if an be do fn cb jwt ssh ssl tls url
  uri sql xml css html http https json aws gcp pwd cfg ctx str src tmp msg std dns tcp cmd pkg rsa sha kms pkcs csrf smtp
  ldap hmac npm utf sdk ptr buf obj`;
const ABBREVIATION = oneOf(ABBREVIATIONS.split(/\s+/));

const isAbbreviation = (piece: string) => piece.length > 1 && piece.length <= 5 && ABBREVIATION.test(piece);

/** The share of the letters and digits that stand in words. Random text has about a sixth, names nearly all. */
export function wordShare(text: string): number {
  // Each judge asks in turn about the same value.
  if (text !== lastShare.text) lastShare = { text, share: measureWordShare(text) };
  return lastShare.share;
}

let lastShare = { text: "", share: 1 };

function measureWordShare(text: string): number {
  let inWords = 0;
  let all = 0;
  for (const piece of piecesOf(text)) {
    all += piece.length;
    if (isPronounceable(piece) || isAbbreviation(piece)) inWords += piece.length;
  }
  return all === 0 ? 1 : inWords / all;
}

/** `abcdef`, `0123456789`, `aaaa`. */
export function isSequence(text: string): boolean {
  let steps = 0;
  for (let index = 1; index < text.length; index++) {
    const step = text.charCodeAt(index) - text.charCodeAt(index - 1);
    if (step === 0 || step === 1) steps++;
  }
  return steps > text.length * 0.6;
}

const HEXADECIMAL = /^(?:0x)?(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i;
const SAMPLE_LENGTH = 256;

export const isUuid = (text: string): boolean => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

/** Whether `text` looks generated. Digits alone never do: they are times, counts and ids. */
export function isRandom(text: string): boolean {
  const sample = text.slice(-SAMPLE_LENGTH);
  if (!/[A-Za-z]/.test(sample) || isSequence(sample)) return false;
  if (HEXADECIMAL.test(sample)) return true;
  const share = wordShare(sample);
  if (share >= 0.5) return oddsOfWords(sample) < -4;
  // A word and a date is not random, though little of it is words.
  return share === 0 || wordShare(sample.replace(/\d{3,}/g, " ")) < 0.7;
}

/** Logarithms of how much likelier each thing is in a name than in random text. */
const ODDS = { commonPair: 1, rarePair: -2.3, change: -1.4, stub: -1.5 };

/** Chance makes some syllables, but it also makes rare pairs and changes case more often than any name does. */
function oddsOfWords(text: string): number {
  let odds = 0;
  for (const run of text.split(/[^A-Za-z\d]+/)) {
    piecesOf(run).forEach((piece, index) => {
      if (index > 0) odds += ODDS.change;
      if (/^\d/.test(piece)) return;
      if (isAbbreviation(piece)) odds += ODDS.commonPair;
      else if (piece.length <= 2) odds += ODDS.stub;
      else
        for (let at = 1; at < piece.length; at++) odds += followsCommonly(piece, at) ? ODDS.commonPair : ODDS.rarePair;
    });
  }
  return odds;
}

/** Random, and drawn from both cases: unlike a hash in hexadecimal, or a name in capitals. */
export const isMixedRandom = (text: string): boolean =>
  /[a-z][^a-z]*[a-z]/.test(text) &&
  /[A-Z][^A-Z]*[A-Z]/.test(text) &&
  isRandom(text) &&
  (text.length < 20 || wordShare(text) < 0.3 || oddsOfWords(text.slice(0, 64)) < -0.45 * Math.min(64, text.length));

/** Whether, between its punctuation, `text` has a stretch that no one would choose as a name. */
export const hasRandomStretch = (text: string): boolean =>
  wordShare(text) < 0.5 &&
  (text.match(/[A-Za-z\d]{5,}/g) ?? []).some((run) => piecesOf(run).length >= 3 && wordShare(run) < 0.45);

const TECHNICAL_NUMBER = /(?<=[A-Za-z_-])(?:\d|16|32|64|128|256|384|512|509|25519|(?<=ERC)\d{2,4})(?!\d)/g;

/** Chance can make syllables, but no name runs on so long in one case, past one number after another. */
const UNBROKEN = /^(?=\D*\d+\D+\d)(?:[a-z\d]{20,}|[A-Z\d]{20,})$/;

/** Words and nothing else, however they are joined: a name, a phrase or a plain password. */
export function isWords(text: string): boolean {
  const letters = text.replace(TECHNICAL_NUMBER, " ");
  return /^[\p{L}\p{M}\s_.:/'-]+$/u.test(letters) && (letters.length < 8 || !(isRandom(text) || UNBROKEN.test(text)));
}
