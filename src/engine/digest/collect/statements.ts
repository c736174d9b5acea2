// The agent's prose is too long to carry whole. This judges each piece by where it stands and how it differs from the rest.
import { gist, isChore, isMusing, isSpecific, PUNCTUATION, REASON } from "../cues.ts";
import type { Entry } from "../facts.ts";
import { withoutNarration, withoutPreamble } from "../narration.ts";
import { bounded, heaviest } from "./bounds.ts";
import { commonness, routineOf, type Shape, Shapes } from "./routine.ts";

/** What came just before or after a statement. */
export type Neighbour = "user" | "look" | "change" | "failure" | "success" | "agent";

export interface Statement {
  number: number;
  turn: number;
  text: string;
  follows: Neighbour;
  /** Absent while it is the last thing that happened. */
  precedes?: Neighbour;
  /** Whether tools had been used in its turn. */
  afterWork: boolean;
  shapes: Shape[];
  bySubagent?: boolean;
}

const KEPT = { statements: 400, latest: 20, remarks: 16, text: 8000 };
/** In bytes, which weigh a Chinese sentence more fairly than characters do. */
const BYTES = { least: 12, remark: 24, afterword: 48, reply: 240, routine: 320, summary: 600 };

/** A remark of this weight is a finding however many there are. */
const WEIGHTY = 4;
/** An agent is chatty when more statements than this sound like narration and yet fit no pattern. */
const CHATTY = 3;

const bytes = (text: string) => Buffer.byteLength(text);
const isReply = ({ precedes, bySubagent }: Statement) => !bySubagent && (precedes === undefined || precedes === "user");

export const isSummary = (statement: Statement): boolean => isReply(statement) && statement.text.length > BYTES.summary;

export class Statements {
  #all: Statement[] = [];
  readonly #shapes = new Shapes();
  #count = 0;

  add(turn: number, whole: string, place: Pick<Statement, "follows" | "afterWork" | "bySubagent">): Statement {
    const text = bounded(whole, KEPT.text);
    const statement = { number: ++this.#count, turn, text, shapes: this.#shapes.of(text), ...place };
    if (this.#all.push(statement) >= 2 * KEPT.statements) {
      this.#all = heaviest(this.#all, KEPT.statements, (each) =>
        each.number > this.#count - KEPT.latest ? Number.MAX_VALUE : placeWeight(each) - commonness(each.shapes),
      );
    }
    return statement;
  }

  judge(): Judgement {
    return new Judgement(this.#all, this.#count);
  }
}

function placeWeight(statement: Statement): number {
  const { follows, precedes, text, bySubagent } = statement;
  if (bySubagent) return 0.5;
  const concludes = isReply(statement) ? 2 : precedes === "change" && follows === "look" ? 1 : 0;
  return concludes + (follows === "failure" ? 1 : 0) + Math.min(2, text.length / 200);
}

/** The statements as they look once the whole session is known. */
export class Judgement {
  readonly #all: Statement[];
  readonly #count: number;
  readonly #fitsPattern: (statement: Statement) => boolean;
  /** Whether the agent narrates in ever new words, so that wording has to help. */
  readonly #chatty: boolean;
  readonly #substance = new Map<Statement, string>();

  constructor(all: Statement[], count: number) {
    this.#all = all;
    this.#count = count;
    // What answers a failure or leads to a change may follow a pattern too, and still be news each time.
    const isSample = ({ follows, precedes, text }: Statement) =>
      follows !== "failure" && precedes !== "change" && bytes(text) <= BYTES.routine;
    this.#fitsPattern = routineOf(all.filter(isSample));
    let narrations = 0;
    const narrates = (each: Statement) =>
      !isReply(each) && !this.isRoutine(each) && withoutNarration(each.text, true).length < each.text.trim().length;
    this.#chatty = all.some((each) => narrates(each) && ++narrations > CHATTY);
  }

  isRoutine(statement: Statement): boolean {
    return bytes(statement.text) <= BYTES.routine && this.#fitsPattern(statement);
  }

  /** What it says beyond narration, which may be nothing. */
  substance(statement: Statement): string {
    const text = this.#substance.get(statement) ?? this.#sift(statement, this.#chatty);
    this.#substance.set(statement, text);
    return text;
  }

  #sift(statement: Statement, chatty: boolean): string {
    if (this.isRoutine(statement)) return "";
    const whole = statement.bySubagent || (isReply(statement) && statement.text.length > BYTES.reply);
    const text = whole
      ? withoutPreamble(statement.text)
      : withoutNarration(statement.text, chatty && !isReply(statement));
    return bytes(text) < (chatty && statement.follows !== "failure" ? BYTES.remark : BYTES.least) ? "" : text;
  }

  /** The last statement that reports on work or says much, and the last two with substance after it. */
  closing(): Statement[] {
    const own = this.#all.filter(({ bySubagent }) => !bySubagent);
    const said = own.filter((each) => this.substance(each));
    const last = said.findLast((each) => each.afterWork || bytes(each.text) > BYTES.reply) ?? said.at(-1);
    if (!last) return own.filter(isReply).slice(-1);
    const later = said.filter(({ number, text }) => number > last.number && bytes(text) >= BYTES.afterword);
    return [last, ...later.slice(-2)];
  }

  /** The replies that are not shown elsewhere, and the best remarks between tool calls. Of two alike, the later. */
  findings(shown: Set<Statement>): Entry[] {
    const summaries = new Map(this.#all.filter(isReply).map(({ turn, text }) => [turn, text]));
    const latest = this.#all.findLast((each) => isSummary(each) && each.afterWork);
    const distinct = new Map<string, Entry>();
    const remarks = new Set<Entry>();
    for (const statement of this.#all) {
      const { turn, bySubagent } = statement;
      const text = shown.has(statement) ? "" : this.substance(statement);
      const summary = isReply(statement) ? undefined : summaries.get(turn);
      if (!text || (summary && this.#chatty && retells(summary, text))) continue;
      const weight =
        this.#weight(statement, text, (summary?.length ?? 0) > BYTES.summary) + (statement === latest ? 2 : 0);
      const entry = { turn, text, weight, remark: bySubagent ? "from a subagent" : undefined };
      const key = gist(text);
      distinct.delete(key);
      distinct.set(key, entry);
      if (!isReply(statement)) remarks.add(entry);
    }
    const all = [...distinct.values()];
    const candidates = all.filter((entry) => remarks.has(entry) && entry.weight > 0);
    const best = new Set(heaviest(candidates, KEPT.remarks, ({ weight }) => weight));
    return all.filter((entry) => !remarks.has(entry) || best.has(entry) || entry.weight >= WEIGHTY);
  }

  #weight(statement: Statement, text: string, isSummedUp: boolean): number {
    const { bySubagent, number, shapes } = statement;
    const isRemark = !bySubagent && !isReply(statement);
    const isLong = bytes(text) > BYTES.routine;
    return (
      placeWeight({ ...statement, text }) +
      wordingWeight(text) +
      number / this.#count +
      // An agent that seldom speaks between tool calls has a reason when it does, and a short statement costs little.
      (!this.#chatty && !bySubagent && !isLong ? 2 : 0) -
      (text.length < statement.text.trim().length ? 0.5 : 0) -
      (isSummedUp ? (bySubagent ? 2.5 : 1) : 0) -
      (this.#chatty && isRemark && isChore(text) ? 2 : 0) -
      (isLong ? Math.min(2, commonness(shapes) / 4) : 0)
    );
  }
}

/** Whether the reply that ends a turn says again what a remark in that turn said. */
function retells(summary: string, remark: string): boolean {
  const words = remark
    .slice(0, BYTES.summary)
    .split(PUNCTUATION)
    .filter((word) => word.length > 3);
  return words.filter((word) => summary.includes(word)).length > 0.66 * words.length;
}

export const wordingWeight = (text: string): number =>
  (REASON.test(text) ? 1.5 : 0) + (isSpecific(text) ? 0.5 : 0) - (isMusing(text) ? 3 : 0);
