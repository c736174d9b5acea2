import { gist, isFiller, isSpecific, RESTRICTION, RULE } from "../cues.ts";
import type { Entry } from "../facts.ts";
import { bounded, thin } from "./bounds.ts";
import { withShortLogs } from "./pasted.ts";
import { commonness, routineOf, type Shape, Shapes } from "./routine.ts";

const KEPT = { messages: 300, openingTurns: 20, text: 6000, goal: 16_000, pasted: 64_000 };
const BYTES = { request: 16, habit: 32 };
const REPEATS = 3;

/** How much a successor needs a user's message. One with a remark answered, interrupted or rejected something. */
export function wordsWeight({ text, remark }: Pick<Entry, "text" | "remark">): number {
  const start = text.slice(0, 500);
  const length = Math.min(0.5, Buffer.byteLength(start) / 160);
  const wording = RULE.test(start) ? 2 : RESTRICTION.test(start) ? 1 : 0;
  // A question has had its answer. What was stated still holds.
  const states = /[?？]$/.test(text) ? 0 : 1;
  return (remark ? 2 : 0) + wording + (isSpecific(start) ? 0.4 : 0) + length + states;
}

/** What the user said, each thing once. */
export class Words {
  readonly #said = new Map<string, Entry & { times: number; shapes: Shape[] }>();
  readonly #shapes = new Shapes();
  #lastKey = "";
  #forgotten = 0;
  #goal: Entry | undefined;
  #first: Entry | undefined;

  add(entry: Omit<Entry, "weight">): void {
    if (isFiller(entry.text) && !entry.remark) return;
    const key = this.#keyOf(entry);
    const earlier = this.#said.get(key);
    if (earlier) {
      earlier.times++;
      return;
    }
    // A message that was interrupted and sent again with more is there once.
    const draft = this.#said.get(this.#lastKey)?.text.replace(/[.?!。？！]$/, "");
    if (entry.remark === "interrupting" && draft && entry.text.startsWith(draft)) this.#said.delete(this.#lastKey);
    this.#lastKey = key;
    const held = this.#said.size;
    // Among equals the latest stay, so the first few get a start.
    thin(
      this.#said,
      KEPT.messages,
      ({ weight, turn, shapes }) => weight + (turn <= KEPT.openingTurns ? 1 : 0) - commonness(shapes) / 4,
    );
    this.#forgotten += held - this.#said.size;
    const text = bounded(withShortLogs(bounded(entry.text, KEPT.pasted)), KEPT.text);
    this.#said.set(key, { ...entry, text, weight: wordsWeight(entry), times: 1, shapes: this.#shapes.of(text) });
  }

  /** A resumed session holds an earlier sender's words twice: cut in their Digest, and whole in their turns. */
  #keyOf({ text, author, asked = "" }: Omit<Entry, "weight">): string {
    return author ? `${author}\n${gist(text)}` : `${asked}\n${bounded(text, KEPT.text)}`;
  }

  /** An ordinary prompt. The first that asks for something is the goal. */
  prompt(entry: Omit<Entry, "weight">): void {
    const { text } = entry;
    if (this.#goal) {
      if (!entry.author || gist(text) !== gist(this.#goal.text)) this.add(entry);
      return;
    }
    const goal = { ...entry, remark: undefined, text: bounded(text, KEPT.goal), weight: 0 };
    if (!isFiller(text) && Buffer.byteLength(text) >= BYTES.request && !/^\/\S+$/.test(text)) this.#goal = goal;
    else {
      if (!this.#first || isFiller(this.#first.text)) this.#first = goal;
      this.add(entry);
    }
  }

  /** The session began from a pick-up, so whatever was said to start it is not its goal. */
  inherit(goal: Entry, said: Entry[], handle = ""): void {
    const own = [...(this.#goal ? [this.#goal] : []), ...this.#said.values()].sort((a, b) => a.turn - b.turn);
    this.#said.clear();
    this.#goal = goal;
    const saysMore = ({ text }: Entry) =>
      !isFiller(
        text
          .replace(handle, "")
          .replace(/\S*pick[ -]?up/i, "")
          .trim(),
      );
    for (const entry of [...said, ...own.filter(saysMore)]) this.add(entry);
  }

  /** Work began on a short request, so that was a real one. */
  settle(): void {
    if (this.#first && !isFiller(this.#first.text)) this.#goal ??= this.#first;
  }

  finish(): { goal: Entry | undefined; said: Entry[]; saidForgotten: number } {
    const goal = this.#goal ?? this.#first;
    const isHabit = (text: string, times: number) =>
      times >= REPEATS && Buffer.byteLength(text) < BYTES.habit && !RULE.test(text);
    const isRoutine = routineOf([...this.#said.values()]);
    const said = [...this.#said.values()]
      .filter(({ text, times }) => text !== goal?.text && !isHabit(text, times))
      .map(({ times, shapes, ...entry }) => {
        const discount = (times >= REPEATS ? 0.5 : 0) + (isRoutine({ ...entry, shapes }) ? 1.5 : 0);
        return { ...entry, weight: entry.weight - discount };
      });
    return { goal, said, saidForgotten: this.#forgotten };
  }
}
