// Wording. It only adjusts what the order of events has found, so a language that is missing here still works.

const anyOf = (spaced: string, unspaced: string) =>
  new RegExp(`(?<![a-zà-ÿа-я])(?:${spaced})(?![a-zà-ÿа-я])|${unspaced}`, "i");

/** A user lays down a rule or corrects the agent. */
export const RULE = anyOf(
  "never|always|must|do ?n[o'’]?t|instead|rule|correction|wrong|avoid|important|remember|constraint|" +
    "nie|niemals|kein\\w*|immer|muss|müssen|darf|jamais|toujours|doit|nunca|siempre|debe|sempre|deve|mai|nooit|" +
    "нельзя|никогда|всегда",
  "不要|不能|不许|不准|必须|禁止|ないで|ないこと|必ず|絶対|하지 ?마|반드시|절대",
);

/** Often a rule or a correction, but also common in any text. */
export const RESTRICTION = anyOf(
  "not|no|only|actually|keep|stop|nicht|nur|pas|solo|não|non|niet|не|только",
  "不|别|只",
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

/** The agent names what remains. */
export const NEXT = new RegExp(
  "^[-*#\\s]*(?:next(?: steps?| up)?|remaining(?: work)?|still (?:to do|open)|left to do|to ?do|nächste[rs]? schritte?|als nächstes|" +
    "(?:prochaine étape|à faire) ?|(?:siguiente|próximo) pas+o|дальше|下一步|次の作業|다음 단계)\\**(?:[:：]|$)[*\\s]*",
  "i",
);

const FILLER_WORDS =
  "ok(?:ay)?|k|y|yes|yeah|yep|yup|sure|please|pls|thanks?|thank you|thx|great|good|nice|cool|perfect|fine|hi|hello|hey|" +
  "continue|go(?: on| ahead)?|proceed|next|carry on|keep going|do it|sounds good|looks good|lgtm|" +
  "ja|weiter|mach weiter|danke|hallo|oui|merci|bonjour|vas-y|sí|si|vale|sigue|contin[uú]a|gracias|hola|sim|да|дальше|продолжай|" +
  "好的?|继续|谢谢|你好|はい|続けて|네|계속";

/** A message that only tells the agent to go on. */
export const isFiller = (text: string): boolean => text.length < 40 && FILLER.test(text);
const FILLER = new RegExp(`^(?:(?:${FILLER_WORDS})(?:[\\s,.!。！、，]+|$))*$`, "i");

/** A request for this very hand-off or checkpoint, which is not work left for the successor. */
export const isFarewell = (text: string): boolean =>
  text.length < 300 &&
  /\bhand(?:ing)?[- ]?(?:\w+ ){0,2}(?:off|over)\b|overtoyou|takes? over|^\/\S*checkpoint/i.test(text);

const INTERJECTION =
  /^(?:(?:you['’]re (?:absolutely )?right|(?:good|great) (?:catch|point|question|call|idea)|perfect|great|excellent|good|ok(?:ay)?|hmm|ah|done|understood|got it|found it|i see(?: the (?:issue|problem))?(?: now)?)(?:[.!,]| [-–—])(?:\s+|$))+/i;
const STEP =
  "(?:check|look|read|run|start|begin|see|search|find|examine|verify|update|add|fix|create|write|explore|review|invoke|launch|" +
  "investigate|help|make|remove|understand|implement|fetch|get|commit|push|do|modify|test|clean|wire|pass|handle|build)";
const ANNOUNCEMENT = new RegExp(
  "^(?:(?:now|next|first|then|finally|also|so|but|and|actually|wait),? )*(?:let me|let['’]s|" +
    `(?:(?:i|we)(?:['’]ll| will|(?: also| just)? (?:need|want) to| should)|i['’]m going to)(?: now| also| first| just)? ${STEP})\\b|` +
    `^(?:now|next|first|finally|also),? ${STEP}\\b|^(?:now )?i (?:now )?(?:have|understand|see) (?:a |the |all |enough)[\\w ]+[.!]$`,
  "i",
);
const ALL_IS_WELL =
  /^(?:(?:all|both|everything|the|now|\d+|new|unit|integration|tests?|lint(?:ing|er)?|code|and|are|is|still|also|it|they|that|checks?|format(?:ting)?|including|pass(?:es|ed|ing)?|clean(?:ly)?|green|compiles?|successfully|builds?|succeed(?:s|ed)|works?|looks|good|done|fixed|pushed|committed|too)(?:[ ,.!]+|$))+$/i;

function isNarration(whole: string, last: boolean): boolean {
  const sentence = whole.replace(INTERJECTION, "");
  const onlyLooks = /^(?:now )?let me (?:\w+ )?(?:check|look|verify|see|read|run)\b/i.test(sentence);
  if (sentence.length > 200 || (!onlyLooks && /because|instead|rather than|since/i.test(sentence))) return false;
  // In any language, a colon with nothing after it introduces the tool call.
  const introduces = last && /(?:[:：…]|\.\.\.)$/.test(sentence) && !REASON.test(sentence) && sentence.length < 120;
  return !sentence || introduces || ANNOUNCEMENT.test(sentence) || ALL_IS_WELL.test(sentence);
}

export const sentencesOf = (line: string): string[] =>
  line.split(/(?<=[.!?])(?<!(?:^|[\s*])\d\.) +(?=[^a-z])|(?<=[。！？])/);

/** A remark between tool calls without the sentences that only announce the next call. */
export function withoutNarration(text: string): string {
  const lines = text.trim().split("\n");
  const kept = lines.map((line, index) => {
    const last = index === lines.length - 1;
    // A line that leads into a list stays with it.
    if (!last && (index > 0 || line.endsWith(":") || /^\s*(?:\d\.|-) /.test(lines[1] ?? ""))) return line;
    const sentences = sentencesOf(line);
    const said = sentences.filter((sentence, at) => !isNarration(sentence, last && at === sentences.length - 1));
    return said.length === sentences.length ? line : said.join(" ");
  });
  const result = kept.join("\n").trim();
  return /^(?:#+ .*|\*\*[^*]+\*\*)$/.test(result) ? "" : result.replace(/[:：]$/, ".");
}

/** A reply without its opening pleasantries, which would use up the little of it that can be shown. */
export function withoutPreamble(reply: string): string {
  const [first = "", ...rest] = reply.trim().split("\n");
  const sentences = sentencesOf(first);
  const start = sentences.findIndex((each) => !isNarration(each, false) && !/^Here['’]s .{0,60}:$/.test(each));
  return [start < 0 ? "" : sentences.slice(start).join(" "), ...rest].join("\n").trim();
}

/** The agent is thinking aloud, and its conclusion comes later. */
export const isMusing = (text: string): boolean => /(?:^|[.\n] ?)(?:But |Actually,? )?(?:[Ww]ait|Hmm)\b/.test(text);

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
