// Fake credentials from a seed, so that no file here holds one.
import { wordlist } from "@scure/bip39/wordlists/english.js";

/** A secret has leaked if this many of its characters survive in a row. */
export const LEAK_LENGTH = 8;

const DIGITS = "0123456789";
const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const SYMBOLS = "!#$%&()*+,;@^";
const ALPHABETS = {
  a: DIGITS + UPPER + LOWER,
  b: `${DIGITS}${UPPER}${LOWER}+/`,
  u: `${DIGITS}${UPPER}${LOWER}-_`,
  s: DIGITS + UPPER + LOWER + SYMBOLS,
  p: SYMBOLS,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  H: `${DIGITS}ABCDEF`,
  l: DIGITS + LOWER,
  U: DIGITS + UPPER,
  L: UPPER + LOWER,
  w: LOWER,
  z: `${UPPER}234567`,
  B: (DIGITS + UPPER).replace(/[1BIO]/g, ""), // bech32
};
const WORDS =
  "amber bison cedar daisy eagle fjord gecko hazel igloo jumbo koala lemon mango noble olive panda quill raven salsa tulip umber viola wheat yacht zebra acorn birch coral dingo ember".split(
    " ",
  );

/** A seeded generator: a counter run through an integer mixer. Not for real keys. */
export function createRandom(seed) {
  const mix = (x) => {
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  };
  let state = mix(seed);
  const int = (limit) => {
    state = (state + 0x9e3779b9) | 0;
    return Math.floor((mix(state) / 2 ** 32) * limit);
  };
  const pick = (list) => list[int(list.length)];
  const chars = (alphabet, length) => Array.from({ length }, () => pick(ALPHABETS[alphabet])).join("");
  const phrase = (length) => Array.from({ length }, () => pick(wordlist)).join(" ");
  /** In a template, {a36} is 36 secret characters of alphabet `a`, <d12> is 12 that are no secret, and {m12} is 12 words. */
  const fill = (template) => {
    const secrets = [];
    const value = template.replace(/([{<])([a-zA-Z])(\d+)[}>]/g, (_, bracket, alphabet, length) => {
      const run = alphabet === "m" ? phrase(Number(length)) : chars(alphabet, Number(length));
      if (bracket === "{") secrets.push(run);
      return run;
    });
    return { value, secrets };
  };
  return {
    int,
    pick,
    chars,
    fill,
    alphabet: (name) => ALPHABETS[name],
    word: () => pick(WORDS),
    bytes: (length) => Buffer.from(Array.from({ length }, () => int(256))),
    uuid: () => fill("<h8>-<h4>-4<h3>-a<h3>-<h12>").value,
  };
}

/** Whether any LEAK_LENGTH characters in a row of `secret` are still in `text`. */
export function leaks(text, secret) {
  for (let start = 0; start + LEAK_LENGTH <= secret.length; start++) {
    if (text.includes(secret.slice(start, start + LEAK_LENGTH))) return true;
  }
  return false;
}
