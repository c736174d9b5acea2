// What gets a person back into an account or a wallet.
import { wordlist } from "@scure/bip39/wordlists/english.js";
import { isRandom } from "../judge/texture.ts";
import { isGrammar } from "../judge/vocabulary.ts";
import { matchAt, type Rule } from "./rule.ts";

const MIN_WORDS = 12;
const REACH = 600;
/** Words in a row, perhaps numbered, quoted or one to a line. */
const WORDS = /\b[a-z]{3,8}(?:(?:["',\s]{1,12}(?:\d{1,2}[.):]?\s{1,4})?)[a-z]{3,8}\b){11,}/g;
const NAMES_A_PHRASE =
  /mnemonic|(?:seed|recovery|backup|secret)[ _-]?(?:phrase|words)|(?<=(?:backup|secret)[ _-]?)phrase/iy;

let listed: Set<string> | undefined;

const CODES =
  /(?:[\s,"'`[*-]{1,20}(?:\d{1,2}[.)]\s{1,4})?)(\d{4} \d{4}|(?=[A-Za-z -]{0,12}\d|[a-z]{4,5}-[a-z]{4,5}\b)[A-Za-z\d]{4,16}(?:-[A-Za-z\d]{4,8}){0,7})(?![\w-])/dy;

export const RECOVERY_RULES: Rule[] = [
  {
    id: "recovery-phrase",
    keywords: ["mnemonic", "seed", "recovery", "phrase", "backup words", "secret words", "wallet", "助记词"],
    find(text, at, found) {
      const isNamed = matchAt(NAMES_A_PHRASE, text, at) !== null;
      for (const { 0: run, index } of text.slice(at, at + REACH).matchAll(WORDS)) {
        listed ??= new Set(wordlist);
        const words = [...run.matchAll(/[a-z]+/g)];
        const fitting = (fits: (word: string) => boolean) => {
          let best: typeof words = [];
          let current: typeof words = [];
          for (const word of words) {
            if (!fits(word[0])) current = [];
            else if (current.push(word) > best.length) best = current;
          }
          return best.length >= MIN_WORDS ? best : undefined;
        };
        const isListed = (word: string) => listed?.has(word) === true;
        const isPhraseWord = (word: string) =>
          isListed(word) || !(isGrammar(word) || /^(?:mnemonic|words)$/.test(word));
        const phrase = fitting(isListed) ?? (isNamed && index < 80 ? fitting(isPhraseWord) : undefined);
        const [first, last] = [phrase?.[0], phrase?.at(-1)];
        if (!first || !last || new Set(phrase?.map(([word]) => word)).size < MIN_WORDS / 2) continue;
        const isWordList = phrase?.every(([word], place) => word > (phrase[place - 1]?.[0] ?? ""));
        if (!isWordList) found({ start: at + index + first.index, end: at + index + last.index + last[0].length });
      }
      return at + (isNamed ? 1 : 6);
    },
    catches: ['MNEMONIC="«{m12}»"', "Wallet created. Write this down:\n\n«{m24}»"],
    spares: [
      "The seed phrase must never leave the device that made the wallet, and nobody should ever ask you for it.",
    ],
  },
  {
    id: "recovery-code",
    keywords: [
      "recovery code",
      "backup code",
      "recovery_code",
      "backup_code",
      "recoverycode",
      "backupcode",
      "recovery-code",
      "scratch code",
      "recovery key",
    ],
    find(text, at, found) {
      let position = at + (matchAt(/[^\n:=]{0,80}[:=]?/y, text, at)?.[0].length ?? 0);
      for (let code = matchAt(CODES, text, position); code; code = matchAt(CODES, text, position)) {
        const [start, end] = code.indices?.[1] ?? [0, 0];
        const value = text.slice(start, end);
        if (value.length < 8 || !(/^[\d -]+$/.test(value) || isRandom(value) || /^\w{4,5}-\w{4,5}$/.test(value))) break;
        found({ start, end });
        position = end;
      }
      return position;
    },
    catches: ["Your recovery codes:\n«7{h4}-{h5}»\n«3{h4}-{h5}»\nKeep them safe."],
    spares: ["Recovery codes: generate them under Settings."],
  },
];
