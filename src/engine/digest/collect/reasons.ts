// Which undone changes were approaches given up, and what the agent said of each.
import { REASON, RETREAT, sentencesOf } from "../cues.ts";
import type { Undoing, Undone } from "./attempts.ts";
import { firstLines, isWhole, type Passage } from "./edits.ts";
import { isSummary, type Judgement, type Statement } from "./statements.ts";

export interface Attempt {
  turn: number;
  paths: string[];
  /** What the agent said as it began. */
  intent?: string | undefined;
  change?: { removed: string; added: string } | undefined;
  undoing: Undoing;
  reason?: string | undefined;
  checkFailed: boolean;
  askedIn?: number | undefined;
}

const ENOUGH_REASON = 60;
/** In a longer text, a word such as "revert" is seldom about the line that was just replaced. */
const LONG_REASON = 400;
const INTENT_LENGTH = 240;

/** Adds to `shown` each statement that an attempt quotes, so that none is quoted twice. */
export function explained(all: Undone[], judgement: Judgement, shown: Set<Statement>): Attempt[] {
  return all.flatMap((undone, index) => {
    if (isRejectedAgain(undone, all[index + 1])) return [];
    const { edits, undoing, checkFailed, askedIn } = undone;
    const [first] = edits;
    const reasons = undoing.by === "rejection" ? [] : reasonsFor(undone, judgement).filter((each) => !shown.has(each));
    const reason = reasons.map((each) => judgement.substance(each)).join("\n\n");
    if (!first || !wasGivenUp(undone, reason)) return [];
    const intent = first.intent && !shown.has(first.intent) ? intentOf(first.intent, judgement) : undefined;
    for (const statement of reasons) shown.add(statement);
    if (first.intent && intent) shown.add(first.intent);
    return {
      turn: first.turn,
      paths: [...new Set(edits.map(({ path }) => path))].filter(Boolean),
      intent,
      change: isWhole(first) ? undefined : firstLines(first),
      undoing,
      reason: reason || undefined,
      checkFailed,
      askedIn,
    };
  });
}

/** Of several drafts that the user turned down in a row, the last says enough. */
const isRejectedAgain = (one: Undone, next: Undone | undefined) =>
  [one, next].every((each) => each?.undoing.by === "rejection") &&
  one.edits[0]?.path === next?.edits[0]?.path &&
  one.edits[0]?.turn === next?.edits[0]?.turn;

/** Here even "Let me try a mutex" tells something. A longer statement is a finding in its own right. */
function intentOf(statement: Statement, judgement: Judgement): string | undefined {
  const text = statement.text.trim();
  if (
    statement.precedes !== "change" ||
    text.length > INTENT_LENGTH ||
    text.includes("\n") ||
    judgement.isRoutine(statement)
  )
    return undefined;
  return judgement.substance(statement) ? text : sentencesOf(text).at(-1);
}

/** What was said just before the undoing; and just after, if that explains rather than moves on. */
function reasonsFor({ before, after, askedIn = 0 }: Undone, judgement: Judgement): Statement[] {
  // A long reply sums up a turn, and is seldom about this change.
  const speaks = (each: Statement) => judgement.substance(each) !== "" && (!isSummary(each) || RETREAT.test(each.text));
  const spoken = before.filter((each) => each.turn >= askedIn && speaks(each));
  const verdict = spoken.findLast(({ follows }) => follows === "failure");
  const reasons = spoken.filter((each) => each === verdict || each === spoken.at(-1));
  const next = after.find(speaks);
  if (!next) return reasons;
  const said = reasons.reduce((sum, each) => sum + Buffer.byteLength(judgement.substance(each)), 0);
  const explains = RETREAT.test(next.text) || REASON.test(next.text);
  const movesOn = next.precedes === "change" || next !== after[0];
  if (reasons.length === 0) return next === after[0] || explains ? [next] : [];
  return !movesOn && (said < ENOUGH_REASON || RETREAT.test(next.text)) ? [...reasons, next] : reasons;
}

const onlyImports = (edit: Passage) =>
  Object.values(firstLines(edit)).every((line) =>
    /^(?:$|(?:import|use|using|#include) |from \S+ import |"[\w./-]+"$)/.test(line),
  );

/** Tidying a scratch file away, or mending a line after a failed check, is not giving an approach up. */
function wasGivenUp({ edits, undoing, checkFailed, askedIn, before }: Undone, reason: string): boolean {
  const retreats = (text = "") => RETREAT.test(text) && (undoing.by !== "replacement" || text.length < LONG_REASON);
  if (retreats(reason) || retreats(before.at(-1)?.text)) return true;
  if (undoing.by === "replacement" || (undoing.by === "edit" && edits.every(onlyImports))) return false;
  if (undoing.by === "removal" || undoing.by === "rewrite") return checkFailed && reason !== "";
  return undoing.by !== "edit" || reason !== "" || askedIn !== undefined || (checkFailed && before.length < 2);
}
