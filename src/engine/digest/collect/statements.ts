// The agent's prose is too long to carry whole. This judges each piece by where it stands and how it differs from the rest.
import { gist, isMusing, isSpecific, REASON, withoutNarration, withoutPreamble } from "../cues.ts";
import type { Entry } from "../facts.ts";
import { bounded, heaviest, thin } from "./bounds.ts";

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
  /** Counts the statements that begin like it, and those that end like it. */
  alike: { count: number }[];
  bySubagent?: boolean;
}

const KEPT = { statements: 400, latest: 20, remarks: 16, shapes: 1000, text: 8000 };
/** In bytes, which weigh a Chinese sentence more fairly than characters do. */
const BYTES = { remark: 24, plainRemark: 40, reply: 240, routine: 320, summary: 600 };
const SHAPE_LENGTH = 12;
const REPEATS = 3;

const bytes = (text: string) => Buffer.byteLength(text);
const isReply = ({ precedes, bySubagent }: Statement) => !bySubagent && (precedes === undefined || precedes === "user");

export const isSummary = (statement: Statement): boolean => isReply(statement) && statement.text.length > BYTES.summary;

export class Statements {
  #all: Statement[] = [];
  readonly #shapes = new Map<string, { count: number }>();
  #count = 0;

  add(turn: number, whole: string, place: Pick<Statement, "follows" | "afterWork" | "bySubagent">): Statement {
    const text = bounded(whole, KEPT.text);
    const alike = [text.slice(0, SHAPE_LENGTH), text.slice(-SHAPE_LENGTH)].map((shape) => this.#tally(shape));
    const statement = { number: ++this.#count, turn, text, alike, ...place };
    if (this.#all.push(statement) >= 2 * KEPT.statements) {
      this.#all = heaviest(this.#all, KEPT.statements, (each) =>
        each.number > this.#count - KEPT.latest
          ? Number.MAX_VALUE
          : placeWeight(each) - Math.log2(Math.max(...each.alike.map(({ count }) => count))),
      );
    }
    return statement;
  }

  #tally(shape: string): { count: number } {
    const tally = this.#shapes.get(shape) ?? { count: 0 };
    if (tally.count++ === 0) {
      thin(this.#shapes, KEPT.shapes, ({ count }) => count);
      this.#shapes.set(shape, tally);
    }
    return tally;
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

/** Neighbouring words. In scripts that have no spaces, neighbouring characters. */
function phrases(text: string): string[] {
  const words = text.toLowerCase().match(/[\u0e00-\u0eff\u3040-\u9fff]|[^\s\u0e00-\u0eff\u3040-\u9fff]+/g) ?? [];
  return [...new Set(["", ...words].map((word, index) => `${word} ${words[index] ?? ""}`))];
}

/** The statements as they look once the whole session is known. */
export class Judgement {
  readonly #all: Statement[];
  readonly #count: number;
  readonly #phrases = new Map<string, number>();
  readonly #substance = new Map<Statement, string>();

  constructor(all: Statement[], count: number) {
    this.#all = all;
    this.#count = count;
    for (const { text, precedes } of all) {
      if (precedes === "change" || bytes(text) > BYTES.routine) continue;
      for (const phrase of phrases(text)) this.#phrases.set(phrase, (this.#phrases.get(phrase) ?? 0) + 1);
    }
  }

  /** Whether it is made mostly of phrases that the agent keeps repeating. */
  isRoutine({ text, follows, alike }: Statement): boolean {
    if (follows === "failure" || bytes(text) > BYTES.routine) return false;
    const own = phrases(text);
    const worn = own.filter((phrase) => (this.#phrases.get(phrase) ?? 0) >= REPEATS).length;
    const formulaic = alike.some(({ count }) => count >= REPEATS);
    return worn / own.length >= (formulaic ? 0.4 : 0.7);
  }

  /** What it says beyond narration, which may be nothing. */
  substance(statement: Statement): string {
    let text = this.#substance.get(statement);
    if (text === undefined) {
      const whole = statement.bySubagent || (isReply(statement) && statement.text.length > BYTES.reply);
      text = whole
        ? withoutPreamble(statement.text)
        : this.isRoutine(statement)
          ? ""
          : withoutNarration(statement.text);
      const telling = isSpecific(text) || REASON.test(text) || statement.follows === "failure";
      if (bytes(text) < (telling ? BYTES.remark : BYTES.plainRemark)) text = "";
      this.#substance.set(statement, text);
    }
    return text;
  }

  /** The last statement that reports on work or says much, and any with substance after it. */
  closing(): Statement[] {
    const own = this.#all.filter(({ bySubagent }) => !bySubagent);
    const said = own.filter((each) => this.substance(each));
    const last = said.findLastIndex((each) => each.afterWork || bytes(each.text) > BYTES.reply);
    if (said.length === 0) return own.filter(isReply).slice(-1);
    return last < 0
      ? said.slice(-1)
      : said.slice(last).filter((_, index, all) => index === 0 || index >= all.length - 2);
  }

  /** The replies that are not shown elsewhere, and the best remarks between tool calls. Of two alike, the later. */
  findings(shown: Set<Statement>): Entry[] {
    const distinct = new Map<string, { statement: Statement; entry: Entry }>();
    for (const statement of this.#all) {
      const text = shown.has(statement) ? "" : this.substance(statement);
      if (!text) continue;
      const announces = text.length < statement.text.trim().length ? 0.5 : 0;
      const weight =
        placeWeight({ ...statement, text }) + wordingWeight(text) - announces + statement.number / this.#count;
      const remark = statement.bySubagent ? "from a subagent" : undefined;
      const key = gist(text);
      distinct.delete(key);
      distinct.set(key, { statement, entry: { turn: statement.turn, text, weight, remark } });
    }
    const all = [...distinct.values()];
    const remarks = all.filter(({ statement }) => !isReply(statement));
    // A remark in the midst of the work that led to a reply is mostly told again there.
    const summed = new Set(this.#all.filter(isSummary).map(({ turn }) => turn));
    const worth = ({ entry }: (typeof all)[number]) => entry.weight - (summed.has(entry.turn) ? 1 : 0);
    const best = new Set(heaviest(remarks, KEPT.remarks, worth));
    const crowded = remarks.length > KEPT.remarks;
    return all
      .filter(
        (each) =>
          isReply(each.statement) ||
          (best.has(each) && !(summed.has(each.entry.turn) && worth(each) < 1.5)) ||
          (crowded && worth(each) >= 4),
      )
      .map(({ entry }) => entry);
  }
}

export const wordingWeight = (text: string): number =>
  (REASON.test(text) ? 1.5 : 0) + (isSpecific(text) ? 0.5 : 0) - (isMusing(text) ? 3 : 0);
