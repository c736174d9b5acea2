// Wording. It only adjusts what the order of events has found, so a language that is missing here still works.

/** Splits text into words. A class such as \p{L} would cost milliseconds to compile, on every run. */
export const PUNCTUATION = /[\s!-/:-@[-^`{-~«»\u2010-\u2027\u3001-\u3011\uff01\uff0c\uff1a\uff1f]+/;

export const wordSet = (list: string): Set<string> => new Set(list.split(" "));

/** Finds any of some words, or of some phrases, which may also be in a script that has no spaces. */
function anyOf(list: string, phrases: string): { test(text: string): boolean } {
  const words = wordSet(list);
  const pattern = new RegExp(phrases);
  return {
    test(text) {
      const lower = text.slice(0, 2000).toLowerCase();
      return pattern.test(lower) || lower.split(PUNCTUATION).some((word) => words.has(word));
    },
  };
}

/** A user lays down a rule or corrects the agent. */
export const RULE = anyOf(
  "never always must mustn don dont instead rule correction wrong avoid important remember constraint nie niemals kein keine " +
    "keinen immer muss müssen darf jamais toujours doit nunca siempre debe sempre deve mai nooit нельзя никогда всегда",
  "do not|不要|不能|不许|不准|必须|禁止|ないで|ないこと|必ず|絶対|하지 ?마|반드시|절대",
);

/** Often a rule or a correction, but also common in any text. */
export const RESTRICTION = anyOf(
  "not no only actually keep stop nicht nur pas solo não non niet не только",
  "不|别|只",
);

/** The agent explains or decides. */
export const REASON = anyOf(
  "because cause caused causes since instead found decided decide decision chose means caveat beware limitation recommend deferred " +
    "weil ursache deshalb daher parce donc porque causa pois perché omdat потому причина поэтому",
  "so that|rather than|turns out|the (?:real )?(?:issue|problem|bug|reason|fix) |(?<![.\\w])go(?:ing)? with|note(?::| that)|pre-existing|" +
    "因为|原因|根因|所以|决定|ため|ので|때문|원인",
);

/** The agent gives an approach up. */
export const RETREAT = anyOf(
  "revert reverts reverted reverting undo undone undoing abandon abandoned abandoning scrap scrapping " +
    "rückgängig zurück sackgasse annule impasse revierto deshago reverto",
  "roll(?:ing|ed)? back|back(?:ing|ed)? (?:\\w+ )?out|dead end|not worth|(?:put|putting|goes|going) (?:\\w+ )?back|(?: not|n['’]t) (?:work|help)|(?:different|another|wrong) approach|" +
    "откат|回滚|撤销|行不通|元に戻|戻し|되돌",
);

/** The agent names what remains. */
export const NEXT = new RegExp(
  "^[-*#\\s]*(?:next(?: steps?| up)?|remaining(?: work)?|still (?:to do|open)|left to do|to ?do|nächste[rs]? schritte?|als nächstes|" +
    "(?:prochaine étape|à faire) ?|(?:siguiente|próximo) pas+o|дальше|下一步|次の作業|다음 단계)\\**(?:[:：]|$)[*\\s]*",
  "i",
);

const FILLER = wordSet(
  "ok okay k y yes yeah yep yup sure please pls thanks thank you thx great good nice cool perfect fine hi hello hey continue " +
    "go on ahead proceed next carry keep going do it sounds looks lgtm ja mach weiter danke hallo oui merci bonjour vas sí si " +
    "vale sigue continúa continua gracias hola sim да дальше продолжай 好 好的 继续 谢谢 你好 はい 続けて 네 계속",
);

/** A message that only tells the agent to go on. */
export const isFiller = (text: string): boolean =>
  text.length < 40 &&
  text
    .toLowerCase()
    .split(PUNCTUATION)
    .every((word) => !word || FILLER.has(word));

/** A request for this very hand-off or checkpoint, which is not work left for the successor. */
export const isFarewell = (text: string): boolean =>
  text.length < 300 &&
  /\bhand(?:ing)?[- ]?(?:\w+ ){0,2}(?:off|over)\b|overtoyou|takes? over|^\/\S*checkpoint/i.test(text);

export const sentencesOf = (line: string): string[] =>
  line.split(/(?<=[.!?])(?<!(?:^|[\s*])\d\.) +(?=[^a-z])|(?<=[。！？])/);

/** The agent is thinking aloud, and its conclusion comes later. */
export const isMusing = (text: string): boolean => /(?:^|[.\n] ?)(?:But |Actually,? )?(?:[Ww]ait|Hmm)\b/.test(text);

/** Housekeeping that a linter or a compiler asked for. */
export const isChore = (text: string): boolean =>
  /\b(?:lint(?:er|ing)?|nolint|diagnostics?|gofmt|formatting|imports?|unused|LSP)\b/.test(text);

/** Holds a number, a name from code or a quotation: something that a reader could not guess. */
export const isSpecific = (text: string): boolean => /[\d`_"]|[a-z][A-Z]|\w[./]\w|[A-Z]{3}/.test(text);

/** Equal for two texts that differ only in markup, case or a cut after their start. */
export const gist = (text: string): string =>
  text.slice(0, 400).split(PUNCTUATION).join("").toLowerCase().slice(0, 120);

/** The option, of those that `offer` lists, that a reply such as "B, please" or "let's do 2" chooses. */
export function chosenOption(offer: string, reply: string): string | undefined {
  const mark = /^(?:\S+ ){0,3}?([A-D](?=$|[.,)])|[B-D](?= )|[1-5](?=[.!]?$|,| (?:for|is|please|but|now)\b))/.exec(
    reply,
  )?.[1];
  if (!mark || !/[?？]|option|suggest|recommend/i.test(offer.slice(-600))) return undefined;
  const options = offer.replaceAll("**", "").matchAll(/^[#|\s-]*(?:Option |Approach )?([A-D1-5])[.):] +([^|\n]{3,})/gm);
  return [...options]
    .findLast((option) => option[1] === mark)?.[2]
    ?.trim()
    .replace(/:$/, "");
}

/** The question that a message ends on. */
export function closingQuestion(text: string): string | undefined {
  const end = text.slice(-400).trimEnd();
  if (!/[?？]\**$/.test(end)) return undefined;
  return sentencesOf(end.slice(end.lastIndexOf("\n") + 1)).at(-1);
}
