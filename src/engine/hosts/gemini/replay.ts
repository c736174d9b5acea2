// A Gemini session file is a log of edits to a list of messages. This works out which lines hold what stands at the end.
import type { JsonObject } from "../../transcript/lines.ts";
import { asObject, asObjects, asText } from "../fields.ts";
import { partsOf, summaryIn, textOf, typedText } from "./messages.ts";

export interface Standing {
  /** The line that the message is read at. */
  line: number;
  /** A `copy` was written again under a new id by a compaction. */
  fate: "stands" | "rewound" | "copy";
  /** A version that came after later messages, and belongs in the first one's place. */
  revised?: JsonObject;
}

export const messagesIn = (record: JsonObject): JsonObject[] =>
  typeof record.id === "string" ? [record] : asObjects(asObject(record.$set).messages);

/** What Gemini drops of its own accord: a step that the user refused, and on resuming a prompt that begins like this. */
const isTidiedAway = ({ content, toolCalls }: JsonObject) =>
  asObjects(toolCalls).some(({ status }) => status === "cancelled") ||
  /^\s*(?:[/?]|<(?:session|hook)_context>)/.test(textOf(partsOf(content)));

const speaks = ({ type }: JsonObject) => type === "user" || type === "gemini";

export class Replay {
  readonly messages = new Map<unknown, Standing>();
  /** The conversation in order, with all that compactions took out of the model's sight. */
  #order: unknown[] = [];
  #originalOf = new Map<unknown, unknown>();
  readonly #prompts = new Set<unknown>();
  readonly #tidied = new Set<unknown>();
  /** Where in the order a compaction's summary stands, while what follows it may still turn out to be copies. */
  #summaryAt: number | undefined;

  see(record: JsonObject, line: number): void {
    const list = asObject(record.$set).messages;
    for (const message of messagesIn(record)) {
      if (!list || !this.messages.has(message.id)) this.#add(message, line);
    }
    const { removeIds } = asObject(record.$patch);
    if (Array.isArray(removeIds)) this.#remove(removeIds);
    if (Array.isArray(list)) {
      const kept = new Set(asObjects(list).map(({ id }) => this.#original(id)));
      this.#remove(this.#order.filter((id) => !kept.has(id)));
    }
    if (asText(record.$rewindTo)) {
      const from = this.#order.lastIndexOf(this.#original(record.$rewindTo));
      const onlyTidies = this.#tidied.has(record.$rewindTo) && !this.#prompts.has(record.$rewindTo);
      if (from >= 0 && !onlyTidies) this.#mark(this.#order.splice(from), "rewound");
    }
    if (typeof record.id !== "string") this.#summaryAt = undefined;
  }

  #add(message: JsonObject, line: number): void {
    if (isTidiedAway(message)) this.#tidied.add(message.id);
    const known = this.messages.get(message.id);
    if (known && known.fate !== "rewound") {
      if (this.#order.at(-1) === message.id || !speaks(message)) known.line = line;
      else known.revised = message;
      return;
    }
    this.messages.set(message.id, { line, fate: "stands" });
    if (summaryIn(message)) this.#summaryAt = this.#order.length;
    else if (typedText(message)) this.#prompts.add(message.id);
    if (speaks(message)) this.#order.push(message.id);
  }

  #remove(ids: unknown[]): void {
    const removed = new Set(ids.map((id) => this.#original(id)));
    if (this.#summaryAt !== undefined) {
      // After the summary and the agent's thanks for it come the last of the removed messages, once more.
      const copies = this.#order.splice(this.#summaryAt + 2);
      const originals = this.#order.filter((id) => removed.has(id));
      for (const [index, copy] of copies.entries()) this.#originalOf.set(copy, originals.at(index - copies.length));
      this.#mark(copies, "copy");
      return;
    }
    // Taking out the start and leaving the end only makes room. Any other removal takes something back.
    const [firstPrompt] = this.#prompts;
    if (removed.has(firstPrompt) && !removed.has(this.#order.at(-1))) return;
    const isTakenBack = (id: unknown) => removed.has(id) && !this.#tidied.has(id);
    this.#mark(this.#order.filter(isTakenBack), "rewound");
    this.#order = this.#order.filter((id) => !isTakenBack(id));
  }

  #original = (id: unknown): unknown => this.#originalOf.get(id) ?? id;

  #mark(ids: Iterable<unknown>, fate: Standing["fate"]): void {
    for (const id of ids) {
      const standing = this.messages.get(id);
      if (standing) standing.fate = fate;
    }
  }
}
