// Sentences that only announce the next tool call, or say that all is well.
import { PUNCTUATION, REASON, sentencesOf, wordSet } from "./cues.ts";

const LOOKING = wordSet(
  "check look read run rerun start begin see search find examine verify explore review invoke launch investigate help " +
    "understand fetch get take think trace inspect confirm double grep analyze continue",
);
const CHANGING = wordSet(
  "update add fix create write make remove implement commit push do modify test clean wire pass handle build try apply mark",
);
const LEAD_IN = wordSet("now next first then finally also so but and actually wait just quickly re");
const PLEASANT = wordSet(
  "all both everything the now new unit integration test tests lint linting linter code and are is still also it they that " +
    "check checks format formatting including pass passes passed passing clean cleanly green compile compiles successfully " +
    "build builds succeeds succeeded work works looks good done fixed pushed committed too perfect great excellent ok okay " +
    "hmm ah understood got found i see issue problem you re absolutely right catch point question idea have a complete full " +
    "clear comprehensive picture understanding understand context of codebase",
);
const SUBJECT = /^(?:(let me|let s)|(?:i|we) (?:ll|will|(?:also )?need to|want to|should|m going to)) /;
const SECOND_CLAUSE = /.{16}[,:;—] ?.{12}/;
const LENGTH = { sentence: 200, introduction: 120 };

/** What merely sounds like narration is taken for it only if the agent is `chatty`. */
function isNarration(sentence: string, last: boolean, chatty: boolean): boolean {
  if (sentence.length > LENGTH.sentence) return false;
  const words = sentence.toLowerCase().split(PUNCTUATION).filter(Boolean);
  const start = words.findIndex((word) => !PLEASANT.has(word) && !(Number(word) >= 0));
  if (start < 0) return true;
  // In any language, a colon with nothing after it introduces the tool call.
  const introduces = last && sentence.length < LENGTH.introduction && /(?:[:：…]|\.\.\.)$/.test(sentence);
  if (chatty && introduces && !REASON.test(sentence)) return true;

  const opening = words.findIndex((word, at) => !LEAD_IN.has(word) && (at >= start || word === "i"));
  const rest = `${words.slice(opening).join(" ")} `;
  const [subject = "", letMe] = SUBJECT.exec(rest) ?? [];
  const verb =
    rest
      .slice(subject.length)
      .split(" ", 4)
      .find((word) => !LEAD_IN.has(word)) ?? "";
  if (subject && LOOKING.has(verb)) return chatty || !SECOND_CLAUSE.test(sentence);
  // "I'll add an index" can be a decision. "Now add the import" is not.
  return chatty && (letMe !== undefined || words[0] === "now") && CHANGING.has(verb) && !REASON.test(sentence);
}

/** A remark between tool calls without its narration, which may leave nothing. */
export function withoutNarration(text: string, chatty: boolean): string {
  const lines = text.trim().split("\n");
  const kept = lines.map((line, index) => {
    const last = index === lines.length - 1;
    // A line that leads into a list stays with it.
    if (!last && (index > 0 || line.endsWith(":") || /^\s*(?:\d\.|-) /.test(lines[1] ?? ""))) return line;
    const sentences = sentencesOf(line);
    const said = sentences.filter(
      (sentence, at) => !isNarration(sentence, last && at === sentences.length - 1, chatty),
    );
    return said.length === sentences.length ? line : said.join(" ");
  });
  const result = kept.join("\n").trim();
  return /^(?:#+ .*|\*\*[^*]+\*\*)$/.test(result) ? "" : result.replace(/[:：]$/, ".");
}

/** A reply without its opening pleasantries, which would use up the little of it that can be shown. */
export function withoutPreamble(reply: string): string {
  const [first = "", ...rest] = reply.trim().split("\n");
  const sentences = sentencesOf(first);
  const start = sentences.findIndex((each) => !isNarration(each, false, true) && !/^Here['’]s .{0,60}:$/.test(each));
  return [start < 0 ? "" : sentences.slice(start).join(" "), ...rest].join("\n").trim();
}
