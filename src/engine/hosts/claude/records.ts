// The allow-list: which records of a session file become items, and in what order.
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import { type JsonObject, lineBatches, parseRecord, readRecords } from "../../transcript/lines.ts";
import { asObject, asText, stringsOf } from "../fields.ts";
import { readingOf } from "../progress.ts";
import { Conversation, unsentText } from "./conversation.ts";
import { blocksOf, queuedCommand, textOf } from "./messages.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { detailsOf, withLazyDetails } from "./skim.ts";
import type { SubagentFile } from "./subagents.ts";

/** Known, and not part of the conversation. Any other kind is counted as not understood. */
const BOOKKEEPING =
  /^(?:api-request(?:-\w+)?|file-history-\w+|call-started|last-prompt|tools-used|cost-state|atis-latch|(?:permission-)?mode|agent-\w+|ai-title|summary|system|tag|pr-link|worktree-state|attribution-snapshot|content-replacement)$/;

/** A batch lives through collections of the young heap, and V8 answers larger ones by growing that heap. */
const BATCH_BYTES = 1 << 17;

export interface Source {
  file: string;
  range: ReturnType<typeof readingOf>;
}

export interface Session {
  /** Holds the side files. */
  folder: string;
  /** Those not yet read. */
  subagents: Set<SubagentFile>;
  context: Context;
}

/** A call that started a subagent, whose conversation goes before the call's result. */
interface Answered {
  call: string;
  agentId: unknown;
}

export const titleOf = (record: JsonObject): string | undefined =>
  record.type === "custom-title" ? asText(record.customTitle) : undefined;

/** Reads one file: the session's own, or with `subagent` that of the subagent which that call started. */
export class FileReading {
  readonly #source: Source;
  readonly #session: Session;
  readonly #subagent: string | undefined;
  readonly #conversations = new Map<string | undefined, Conversation>();
  /** Calls that started a subagent and have no result yet, with their briefs. */
  readonly #delegated = new Map<string, unknown>();
  #branch: unknown;
  #line = 0;

  constructor(source: Source, session: Session, subagent?: string) {
    this.#source = source;
    this.#session = session;
    this.#subagent = subagent;
  }

  async *items(): AsyncGenerator<Item[]> {
    const { context } = this.#session;
    const { file, range } = this.#source;
    const outline = await outlineOf(file, range.end, context);
    for await (const lines of lineBatches(file, { ...range, maxBytes: context.limits.recordBytes })) {
      context.signal?.throwIfAborted();
      for (const unread = lines.reverse(); unread.length > 0;) {
        for (const step of this.#steps(unread, outline)) {
          if (Array.isArray(step)) yield step;
          else yield* this.#subagentOf(step.call, step.agentId);
        }
      }
    }
    for (const call of [...this.#delegated.keys()]) yield* this.#subagentOf(call, undefined);
    if (this.#subagent === undefined) yield* leftOverSubagents(this.#session);
  }

  /** Takes a batch's worth of lines off `unread`. It stops after one that a subagent's conversation must precede. */
  #steps(unread: (Buffer | undefined)[], outline: Outline): (Item[] | Answered)[] {
    const { context } = this.#session;
    let batch: Item[] = [];
    const steps: (Item[] | Answered)[] = [batch];
    for (let size = 0; unread.length > 0 && steps.length === 1 && size < BATCH_BYTES; this.#line++) {
      const line = unread.pop();
      const record = withLazyDetails(line, context) ?? parseRecord(line, context);
      if (typeof record === "string") batch.push({ skipped: record });
      if (!line || typeof record !== "object") continue;
      size += line.length;
      for (const item of this.#record(record, this.#line, outline)) {
        if ("event" in item) {
          const { event } = item;
          event.at = asText(record.timestamp);
          if (event.type === "call" && event.kind === "subagent") this.#delegated.set(event.id, event.input?.prompt);
          // It can come from a side file.
          if (event.type === "result") size += event.output.length;
          if (event.type === "result" && this.#delegated.has(event.call)) {
            batch = [];
            steps.push({ call: event.call, agentId: detailsOf(record).agentId }, batch);
          }
        }
        if (!("unsent" in item) || item.unsent) batch.push(item);
      }
    }
    return steps;
  }

  #record(record: JsonObject, line: number, outline: Outline): Item[] {
    const title = titleOf(record);
    if (title) return [{ title }];
    const standing = outline.standing(line);
    if (standing === "repeated") return [];
    const speaks = record.type === "user" || record.type === "assistant";
    if (standing === "rewound") {
      return speaks
        ? [{ skipped: "rewound" }, { unsent: unsentText(record) }]
        : [{ unsent: stringsOf(record.attachment ?? record.content) }];
    }
    if (speaks) {
      // Early clients wrote a subagent's records into the session's own file.
      const inline = record.isSidechain === true && !outline.sidechain;
      const subagent = inline ? ([...this.#delegated.keys()].at(-1) ?? "unknown") : this.#subagent;
      return this.#branchChange(record).concat(this.#speech(record, subagent));
    }
    if (record.type === "progress") return this.#progress(record);
    if (record.type === "attachment") return this.#midTurn(queuedCommand(record), stringsOf(record.attachment));
    if (record.type === "queue-operation") {
      const text = textOf(blocksOf(record.content));
      return this.#midTurn(outline.isUndelivered(line) && !/^\/[\w:-]+$/.test(text) ? text : undefined, text);
    }
    return BOOKKEEPING.test(String(record.type)) ? [] : [{ skipped: "unknown" }];
  }

  #conversation(subagent: string | undefined): Conversation {
    const { folder, context } = this.#session;
    return this.#conversations.getOrInsertComputed(subagent, () => new Conversation(folder, context));
  }

  #speech(record: JsonObject, subagent: string | undefined): Item[] {
    const conversation = this.#conversation(subagent);
    if (typeof record.message !== "object") return [{ skipped: "unknown" }];
    const items = record.type === "user" ? conversation.user(record) : conversation.assistant(record);
    if (subagent) for (const item of items) if ("event" in item) item.event.subagent = subagent;
    return items;
  }

  #midTurn(typed: string | undefined, otherwise: string): Item[] {
    return typed && !this.#subagent ? this.#conversation(undefined).said(typed, "mid-turn") : [{ unsent: otherwise }];
  }

  #branchChange({ gitBranch }: JsonObject): Item[] {
    if (this.#subagent || gitBranch === this.#branch || typeof gitBranch !== "string") return [];
    this.#branch = gitBranch;
    return gitBranch && gitBranch !== "HEAD" ? [{ branch: gitBranch }] : [];
  }

  /** Progress records repeat a subagent's conversation, which is all there is when its own file is gone. */
  #progress(record: JsonObject): Item[] {
    const { type, agentId, message } = asObject(record.data);
    const call = asText(record.parentToolUseID);
    if (type !== "agent_progress" || !call || !this.#delegated.has(call) || this.#fileOf(call, agentId)?.file)
      return [];
    return this.#speech(asObject(message), call);
  }

  #fileOf(call: string, agentId: unknown): SubagentFile | undefined {
    const unread = [...this.#session.subagents];
    return (
      unread.find((each) => each.call === call || each.agentId === agentId) ??
      unread.find(({ brief }) => brief !== undefined && brief === this.#delegated.get(call))
    );
  }

  async *#subagentOf(call: string, agentId: unknown): AsyncGenerator<Item[]> {
    const found = this.#fileOf(call, agentId);
    if (!this.#delegated.delete(call) || !found) return;
    this.#session.subagents.delete(found);
    if (!found.file) return yield [{ skipped: "side-file" }];
    yield* new FileReading(sourceOf(found.file, this.#session.context), this.#session, call).items();
  }
}

export const sourceOf = (file: string, context: Context): Source => ({ file, range: readingOf(file, context) });

/** Subagents that no live call started, such as a rewound one's. Values are still learned from them. */
async function* leftOverSubagents({ subagents, context }: Session): AsyncGenerator<Item[]> {
  for (const { file } of subagents) {
    if (!file) continue;
    for await (const record of readRecords(file, context))
      if (typeof record === "object") yield [{ unsent: unsentText(record) }];
  }
}
