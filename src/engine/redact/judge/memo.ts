import { detached } from "../spans.ts";

const MOST_TEXTS = 20_000;

/** Verdicts on texts that come again and again, as a program's names do. It forgets them all when it is full. */
export class Memo<Verdict> {
  readonly #verdicts = new Map<string, Verdict>();

  get(text: string): Verdict | undefined {
    return this.#verdicts.get(text);
  }

  set(text: string, verdict: Verdict): Verdict {
    if (this.#verdicts.size >= MOST_TEXTS) this.#verdicts.clear();
    this.#verdicts.set(detached(text), verdict);
    return verdict;
  }
}
