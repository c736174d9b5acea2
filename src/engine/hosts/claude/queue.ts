import type { JsonObject } from "../../transcript/lines.ts";
import { asText } from "../fields.ts";
import { blocksOf, contentOf, queuedCommand, textOf } from "./messages.ts";

interface Queued {
  line: number;
  text: string;
  state: "waiting" | "dequeued" | "taken";
}

/** Far more than anyone types ahead. It keeps the matching below linear. */
const REMEMBERED = 64;

/** Follows what is typed while the agent works, to find the words that no other record holds. */
export class PromptQueue {
  /** The lines of those `enqueue` records. */
  readonly undelivered = new Set<number>();
  #queued: Queued[] = [];

  observe(record: JsonObject, line: number): void {
    if (record.type === "queue-operation") this.#operate(record, line);
    else if (this.#queued.length === 0) return;
    else if (record.type === "attachment") {
      const attached = queuedCommand(record);
      if (attached) this.#settle(({ text }) => attached.includes(text));
    } else if (record.type === "user" && !record.isMeta) {
      const prompt = textOf(contentOf(record));
      if (prompt)
        this.#settle(({ text, state }) => state === "dequeued" || (state === "waiting" && prompt.includes(text)));
    }
  }

  replied(): void {
    for (const entry of this.#queued) if (entry.state === "dequeued") entry.state = "taken";
  }

  #operate({ operation, content }: JsonObject, line: number): void {
    const next = this.#queued.find(({ state }) => state === "waiting");
    if (operation === "enqueue") {
      this.#queued = [
        ...this.#queued.slice(-REMEMBERED),
        { line, text: textOf(blocksOf(content)).trim(), state: "waiting" },
      ];
      this.undelivered.add(line);
    } else if (operation === "popAll") {
      // The user pulled it back into the editor.
      this.#settle(({ state, text }) => state === "waiting" && (asText(content) ?? text).includes(text));
    } else if (next) next.state = operation === "dequeue" ? "dequeued" : "taken";
  }

  #settle(isSettled: (entry: Queued) => boolean): void {
    for (const { line } of this.#queued.filter(isSettled)) this.undelivered.delete(line);
    this.#queued = this.#queued.filter(({ line }) => this.undelivered.has(line));
  }
}
