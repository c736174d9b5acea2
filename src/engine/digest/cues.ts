// Wording. It only adjusts what the order of events has found, so a language that is missing here still works.

const anyOf = (spaced: string, unspaced: string) =>
  new RegExp(`(?<![a-zà-ÿа-я])(?:${spaced})(?![a-zà-ÿа-я])|${unspaced}`, "i");

/** A user lays down a rule or corrects the agent. */
export const RULE = anyOf(
  "never|always|must|do ?n[o'’]?t|not|no|only|instead|rule|correction|actually|wrong|avoid|keep|stop|important|remember|" +
    "nie|niemals|nicht|kein\\w*|immer|muss|müssen|nur|jamais|pas|toujours|doit|nunca|siempre|debe|não|sempre|deve|mai|non|" +
    "niet|nooit|не|нельзя|никогда|всегда|только",
  "不要|不能|不许|不准|别|必须|禁止|ないで|ないこと|必ず|絶対|하지 ?마|반드시|절대",
);

/** The agent explains or decides. */
export const REASON = anyOf(
  "because|cause[ds]?|since|so that|instead|rather than|turns out|found|the (?:real )?(?:issue|problem|bug|reason|fix)|" +
    "decid\\w+|decision|go(?:ing)? with|chose|means|note|caveat|warning|beware|pre-existing|" +
    "weil|ursache|deshalb|daher|parce|car|donc|porque|causa|pois|perché|omdat|потому|причина|поэтому",
  "因为|原因|根因|所以|决定|ため|ので|なので|때문|원인",
);

/** The agent gives an approach up. */
export const RETREAT = anyOf(
  "revert\\w*|undo\\w*|roll(?:ing|ed)? back|back(?:ing|ed)? (?:\\w+ )?out|dead end|abandon\\w*|" +
    "(?:does|did|will|wo)(?: not|n['’]t) (?:work|help)|(?:different|another|wrong) approach|" +
    "rückgängig|zurück|sackgasse|annule|impasse|revierto|deshago|reverto|откат[а-я]*",
  "回滚|撤销|行不通|元に戻|戻し|되돌",
);

const FILLER_WORDS =
  "ok(?:ay)?|k|y|yes|yeah|yep|yup|sure|please|pls|thanks?|thank you|thx|great|good|nice|cool|perfect|fine|hi|hello|hey|" +
  "continue|go(?: on| ahead)?|proceed|next|carry on|keep going|do it|sounds good|looks good|lgtm|" +
  "ja|weiter|mach weiter|danke|hallo|oui|merci|bonjour|vas-y|sí|si|vale|sigue|contin[uú]a|gracias|hola|sim|да|дальше|продолжай|" +
  "好的?|继续|谢谢|你好|はい|続けて|네|계속";

/** A message that only tells the agent to go on. */
export const isFiller = (text: string): boolean => text.length < 40 && FILLER.test(text);
const FILLER = new RegExp(`^(?:(?:${FILLER_WORDS})(?:[\\s,.!。！、，]+|$))*$`, "i");

const INTERJECTION =
  /^(?:(?:you['’]re (?:absolutely )?right|good (?:catch|point|question|call|idea)|great (?:question|catch|point)|perfect|great|excellent|good|ok(?:ay)?|done|understood|got it|i see(?: the (?:issue|problem))?(?: now)?)(?:[.!,]| [-–—])(?:\s+|$))+/i;
const ANNOUNCEMENT =
  /^(?:(?:now|next|first|then|finally|also|so|but|and|actually|wait),? )*(?:let me|let['’]s|(?:i['’]ll|i will|i(?: also| just)? (?:need|want) to|i should|i['’]m going to)(?: now| also| first| just)? (?:check|look|read|run|start|begin|see|search|find|examine|verify|update|add|fix|create|write|explore|review|investigate|help|make|remove|understand|implement|fetch|get|commit|do)\b)/i;
const ALL_IS_WELL =
  /^(?:(?:all|both|everything|the|now|\d+|new|unit|integration|tests?|lint(?:ing|er)?|build|code|and|are|is|still|also|it|they|that|checks?|format(?:ting)?) )*(?:pass(?:es|ed|ing)?|clean|green|compiles?(?: clean(?:ly)?| successfully)?|builds?|succeed(?:s|ed)|works?|looks good|done|fixed|pushed|committed)(?: now| too)?[.!]?$/i;

function isNarration(sentence: string, last: boolean): boolean {
  if (sentence.length > 200 || (sentence.length > 60 && /because|instead|rather than|since/i.test(sentence)))
    return false;
  // In any language, a colon with nothing after it introduces the tool call.
  const introduces = last && /(?:[:：…]|\.\.\.)$/.test(sentence) && !REASON.test(sentence) && sentence.length < 120;
  return introduces || ANNOUNCEMENT.test(sentence) || ALL_IS_WELL.test(sentence);
}

export const sentencesOf = (line: string): string[] => line.split(/(?<=[.!?]) +(?=[^a-z])|(?<=[。！？])/);

/** A remark between tool calls without the sentences that only announce the next call. */
export function withoutNarration(text: string): string {
  const lines = text.trim().replace(INTERJECTION, "").split("\n");
  return lines
    .map((line, index) => {
      const last = index === lines.length - 1;
      if (index > 0 && !last) return line;
      const sentences = sentencesOf(line);
      const kept = sentences.filter((sentence, at) => !isNarration(sentence, last && at === sentences.length - 1));
      return kept.length === sentences.length ? line : kept.join(" ");
    })
    .join("\n")
    .trim()
    .replace(/[:：]$/, ".");
}

/** Holds a number, a name from code or a quotation: something that a reader could not guess. */
export const isSpecific = (text: string): boolean => /[\d`_"]|[a-z][A-Z]|\w[./]\w|[A-Z]{3}/.test(text);

/** Equal for two texts that differ only in markup, case or a cut after their start. */
export const gist = (text: string): string =>
  text
    .slice(0, 400)
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase()
    .slice(0, 120);

/** The question that a message ends on. */
export function closingQuestion(text: string): string | undefined {
  const end = text.slice(-400).trimEnd();
  if (!/[?？]\**$/.test(end)) return undefined;
  return sentencesOf(end.slice(end.lastIndexOf("\n") + 1)).at(-1);
}
