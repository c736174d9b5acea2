// Sentences that only announce the next tool call, or say that all is well.
import { PUNCTUATION, REASON, RETREAT, sentencesOf, wordSet } from "./cues.ts";

const LOOKING = wordSet(
  "check look read run rerun start begin see search find examine verify explore review invoke launch investigate help " +
    "understand fetch get take think trace inspect confirm double grep analyze continue",
);
const CHANGING = wordSet(
  "update add fix create write make remove implement commit push do modify test clean wire pass handle build try apply mark " +
    "integrate refactor replace rename move delete rewrite reply address tackle edit change set use provide summarize compile",
);
const LEAD_IN = wordSet("now next first then finally also so but and actually wait just quickly re");
const PLEASANT = wordSet(
  "all both everything the now new unit integration test tests lint linting linter code and are is still also it they that " +
    "check checks format formatting including pass passes passed passing clean cleanly green compile compiles successfully " +
    "build builds succeeds succeeded work works looks good done fixed pushed committed too perfect great excellent ok okay " +
    "hmm ah understood got found i see issue problem you re absolutely right catch point question idea have a complete full " +
    "clear comprehensive picture understanding understand context of codebase enough thorough information need can " +
    "clearly structure pattern patterns current state what s happening interesting makes sense yes exactly sure sounds hi hello " +
    "welcome no bug task tasks completed fail as expected there some issues failure fine correct",
);
const SUBJECT = /^(?:(let me|let s)|(?:i|we) (?:ll|will|(?:also )?need to|want to|should|m going to)) /;
const COURTESY =
  /^(?:let me know|here['’]s (?:a |the )?(?:\w+ )?(?:summary|overview)|what are we working on|(?:now )?I (?:now |believe I )?have (?:enough|all the|a \w+ (?:understanding|picture)))\b/i;
const SECOND_CLAUSE = /.{16}[,:;—] ?.{12}/;
/** One that goes on to say something, and not to announce more. */
const TELLING_CLAUSE = /.{12}[,:;—] (?!and |then |let me |so I ).{24}/;
const LENGTH = { sentence: 200, introduction: 120 };

/** What merely sounds like narration is taken for it only if the agent is `chatty`. */
export function isNarration(sentence: string, last: boolean, chatty: boolean): boolean {
  if (sentence.length > LENGTH.sentence) return false;
  const words = sentence.toLowerCase().split(PUNCTUATION).filter(Boolean);
  const start = words.findIndex((word) => !PLEASANT.has(word) && !(Number(word) >= 0));
  if (start < 0 || (COURTESY.test(sentence) && words.length < 16)) return true;
  if (TELLING_CLAUSE.test(sentence) || RETREAT.test(sentence)) return false;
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
  if (!chatty || REASON.test(sentence)) return false;
  if (letMe) return !SECOND_CLAUSE.test(sentence) || CHANGING.has(verb);
  // "I'll add an index" can be a decision. "Now add the import" and "I need to add it" are not.
  return (words.slice(0, 2).includes("now") || subject.includes("need")) && CHANGING.has(verb);
}

/** A remark between tool calls without its narration, which may leave nothing. */
export function withoutNarration(text: string, chatty: boolean): string {
  const lines = text.trim().split("\n");
  const kept = lines.map((line, index) => {
    const last = index === lines.length - 1;
    if (!last && index > 0) return line;
    const sentences = sentencesOf(line);
    const said = sentences.filter((sentence, at) => {
      const ends = at === sentences.length - 1;
      // A sentence that leads into a list stays with it.
      return (!last && ends && sentence.endsWith(":")) || !isNarration(sentence, last && ends, chatty);
    });
    return said.length === sentences.length ? line : said.join(" ");
  });
  const result = kept.join("\n").trim();
  return /^(?:#+ .*|\*\*[^*]+\*\*)$/.test(result) ? "" : result.replace(/[:：]$/, ".");
}

/** A reply without its opening pleasantries, which would use up the little of it that can be shown. */
export function withoutPreamble(reply: string): string {
  const [first = "", ...rest] = reply.trim().split("\n");
  const sentences = sentencesOf(first);
  const start = sentences.findIndex(
    (each) => !isNarration(each, false, true) && !/^Here(?:['’]s| is) .{0,60}:$/.test(each),
  );
  return [start < 0 ? "" : sentences.slice(start).join(" "), ...rest].join("\n").trim();
}
