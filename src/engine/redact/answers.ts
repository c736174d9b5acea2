import type { Change, Event } from "../transcript/events.ts";
import { lineAfter } from "./rules/rule.ts";
import { detached } from "./spans.ts";

const ONE_WORD = /^\s{0,12}(?:1[→\t])?(\S{8,600})(?:\s{1,12}2[→\t])?\s*$/;
const SHORT_REPLY = /^\s*(?:\S+\s+){0,5}\S+\s*$/;
const LABELLED_AS_ID = /^\W?(?:sha\d*|md5|commit|rev|hash|id)[:=]/i;
const ASKED_CHARACTERS = 200;
const MAX_OPEN_CALLS = 64;

/** `printenv DB_PASSWORD`, "What is the password?" and a file's name all name a value that stands somewhere else. */
export class Answers {
  readonly #calls = new Map<string, string>();
  #question = "";

  /** Each short answer in `event`, written below what asked for it. */
  exchangesIn(event: Event): string[] {
    if (event.type === "call") {
      // A call that was interrupted is never answered, so the oldest makes room.
      if (this.#calls.size >= MAX_OPEN_CALLS) this.#calls.delete(this.#calls.keys().next().value as string);
      const asked = ending(event.command ?? event.path ?? event.tool);
      this.#calls.set(event.id, `$ ${asked.slice(asked.lastIndexOf("\n") + 1)}`);
      return event.changes?.flatMap(written) ?? [];
    }
    if (event.type === "agent" || event.type === "question") this.#question = ending(event.text);
    if (event.type === "user") return replies(this.#question, event.text);
    if (event.type !== "result") return [];
    const asked = this.#calls.get(event.call);
    this.#calls.delete(event.call);
    return asked ? below(asked, event.output) : [];
  }
}

const ending = (text: string) => detached(text.slice(-ASKED_CHARACTERS).trimEnd());

function below(asked: string, answer: string): string[] {
  const word = ONE_WORD.exec(answer)?.[1];
  return word ? [`${asked}\n${word}`] : [];
}

const written = ({ path, after = "" }: Change) => below(`$ ${path}`, after);

/** Any word of a reply's short first line can be the answer to any sentence that closed the question. */
function replies(question: string, reply: string): string[] {
  const opening = lineAfter(reply.trimStart(), 0, ASKED_CHARACTERS * 4);
  if (!SHORT_REPLY.test(opening)) return [];
  const unlabelled = opening.split(/\s+/).filter((word) => !LABELLED_AS_ID.test(word));
  const words = unlabelled.map((word) => word.replace(/^["'`]|["'`]?[.,]?$/g, ""));
  return question.split(/[.?!]\s+|\n+/).flatMap((sentence) => words.flatMap((word) => below(`$ ${sentence}`, word)));
}
