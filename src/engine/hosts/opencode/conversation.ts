// The allow-list: which parts of an export become items.
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import type { Item, SkipReason } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { INTERRUPTED, noticed, placed, spoken, typed } from "../calls.ts";
import { readDocument } from "../documents.ts";
import { asObject, asObjects, asText, IMAGE_NOTE, stringsOf } from "../fields.ts";
import { exportBeside, exported } from "./exports.ts";
import { Tools } from "./tools.ts";

/** Known, and not part of the conversation. Any other kind is counted as not understood. */
const BOOKKEEPING = /^(?:step-start|step-finish|snapshot|patch|agent|retry|compaction|file)$/;

export interface Session {
  /** Set when the user named an export. Without it, OpenCode is asked. */
  file: string | undefined;
  /** The subagents read so far. */
  seen: Set<string>;
  context: Context;
}

/** OpenCode's stand-in for a title says nothing, and one that it cut short may end inside a credential. */
export const titleOf = ({ title }: JsonObject): string | undefined =>
  /^(?:New|Child) session - \d|\.\.\.$/.test(String(title)) ? undefined : asText(title);

const isImage = ({ type, mime }: JsonObject) => type === "file" && /^image\/|pdf$/.test(String(mime));
const isTyped = ({ type, synthetic, ignored }: JsonObject) => type === "text" && !synthetic && !ignored;
const unsentText = ({ text, state }: JsonObject) => stringsOf([text, asObject(state).input, asObject(state).output]);

function timeOf(milliseconds: unknown): string | undefined {
  const time = new Date(Number(milliseconds));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export class Conversation {
  readonly #session: Session;
  readonly #subagent: { call: string; parent: unknown } | undefined;
  readonly #tools: Tools;
  #info: JsonObject = {};
  #reverted = false;
  #agentFinished = 0;

  constructor(session: Session, subagent?: { call: string; parent: unknown }) {
    this.#session = session;
    this.#subagent = subagent;
    this.#tools = new Tools(session.context);
  }

  async *items(records: AsyncIterable<JsonObject | SkipReason>): AsyncGenerator<Item[]> {
    for await (const record of records) {
      if (typeof record === "string") yield [{ skipped: record }];
      else if (!("messages" in record)) yield* this.#message(asObject(record.info), asObjects(record.parts));
      else {
        this.#info = asObject(record.info);
        const title = titleOf(this.#info);
        if (!this.#subagent && title) yield [{ title }];
        if (this.#subagent && this.#info.parentID !== this.#subagent.parent) return yield [{ skipped: "side-file" }];
      }
    }
  }

  async *#message(info: JsonObject, all: JsonObject[]): AsyncGenerator<Item[]> {
    const time = asObject(info.time);
    const here = (items: Item[]) => placed(items, timeOf(time.created), this.#subagent?.call);
    const parts = all.slice(0, this.#standing(info, all));
    if (parts.length < all.length) {
      yield here([{ skipped: "rewound" }, { unsent: all.slice(parts.length).map(unsentText).join("\n") }]);
      if (parts.length === 0) return;
    }
    if (info.role === "user") return yield here(this.#heard(parts, Number(time.created) < this.#agentFinished));
    if (info.role !== "assistant") return yield [{ skipped: "unknown" }];

    this.#agentFinished = Number(time.completed);
    yield here(parts.flatMap((part) => this.#said(part, info.summary === true)));
    for (const part of parts.filter(({ type }) => type === "tool")) {
      if (part.tool === "task") yield* this.#subagentOf(part);
      yield here(this.#tools.result(part));
    }
    const { name, data } = asObject(info.error);
    yield here(noticed(name === "MessageAbortedError" ? INTERRUPTED : asText(asObject(data).message)));
  }

  /** How many of a message's parts stand. A revert only marks the place, and leaves all that follows it. */
  #standing(info: JsonObject, parts: JsonObject[]): number {
    const { messageID, partID } = asObject(this.#info.revert);
    if (this.#reverted) return 0;
    if (messageID === undefined || info.id !== messageID) return parts.length;
    this.#reverted = true;
    return Math.max(0, partID ? parts.findIndex(({ id }) => id === partID) : 0);
  }

  #heard(parts: JsonObject[], midTurn: boolean): Item[] {
    const words = parts.flatMap((part) => {
      if (part.type === "subtask") return asText(part.prompt) ?? [];
      return isImage(part) ? IMAGE_NOTE : isTyped(part) ? (asText(part.text) ?? []) : [];
    });
    const rest = parts.filter((part) => !isTyped(part) && part.type !== "subtask").flatMap(leftOut);
    return [...rest, ...typed(words.join("\n"), midTurn ? "mid-turn" : undefined)];
  }

  #said(part: JsonObject, isSummary: boolean): Item[] {
    if (part.type === "tool") return this.#tools.call(part);
    if (!isTyped(part)) return leftOut(part);
    return isSummary ? [{ event: { type: "compaction", summary: asText(part.text) } }] : spoken(asText(part.text));
  }

  async *#subagentOf({ callID, state }: JsonObject): AsyncGenerator<Item[]> {
    const { file, seen, context } = this.#session;
    const id = asText(asObject(asObject(state).metadata).sessionId);
    if (!id || seen.has(id)) return;
    seen.add(id);
    const beside = file && (await exportBeside(file, id));
    const subagent = new Conversation(this.#session, { call: asText(callID) ?? "", parent: this.#info.id });
    try {
      yield* subagent.items(beside ? readDocument(beside, context) : exported(id, context));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      yield [{ skipped: "side-file" }];
    }
  }
}

function leftOut(part: JsonObject): Item[] {
  if (isImage(part)) return [{ skipped: "image" }];
  if (part.type === "text" || part.type === "reasoning") return [{ unsent: unsentText(part) }];
  return BOOKKEEPING.test(String(part.type)) ? [] : [{ skipped: "unknown" }, { unsent: stringsOf(part) }];
}
