import type { Event } from "../transcript/events.ts";
import { detached } from "./spans.ts";

const ONE_WORD = /^\s{0,12}(?:1[→\t])?(\S{8,600})\s*$/;
const ASKED_CHARACTERS = 200;
const MAX_OPEN_CALLS = 64;

/** `printenv DB_PASSWORD` and "What is the password?" name a value that stands alone in the next event. */
export class Answers {
  readonly #calls = new Map<string, string>();
  #question = "";

  /** If `event` is a one-word answer, that word below what asked for it. */
  exchangeEndingIn(event: Event): string | undefined {
    if (event.type === "call") {
      if (this.#calls.size >= MAX_OPEN_CALLS) this.#calls.clear();
      this.#calls.set(event.id, `$ ${lastLine(event.command ?? event.path ?? event.tool)}`);
    } else if (event.type === "agent" || event.type === "question") this.#question = lastLine(event.text);
    else if (event.type === "user") return exchange(this.#question, event.text);
    else if (event.type === "result") {
      const asked = this.#calls.get(event.call);
      this.#calls.delete(event.call);
      return exchange(asked, event.output);
    }
    return undefined;
  }
}

const lastLine = (text: string) => detached(text.slice(-ASKED_CHARACTERS).trimEnd().split("\n").at(-1) as string);

function exchange(asked: string | undefined, answer: string): string | undefined {
  const word = asked && ONE_WORD.exec(answer)?.[1];
  return word && `${asked}\n${word}`;
}
