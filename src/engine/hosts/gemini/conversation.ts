// The allow-list: which messages of a session file become items.
import { dirname } from "node:path";
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import { type JsonObject, readRecords } from "../../transcript/lines.ts";
import { callOf, INTERRUPTED, noticed, placed, resultOf, spoken, typed } from "../calls.ts";
import { readDocument } from "../documents.ts";
import { asObject, asObjects, asText, stringsOf } from "../fields.ts";
import { sideFile } from "../files.ts";
import { readingOf } from "../progress.ts";
import { isImage, partsOf, summaryIn, textOf, typedText } from "./messages.ts";
import { messagesIn, Replay } from "./replay.ts";
import { Tools } from "./tools.ts";

const STEERING = /User steering update:\n<user_input>\n([\s\S]*?)\n<\/user_input>/;
const TYPED_COMMAND =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n([\s\S]*)\n```$/;
/** Words that Gemini puts in its model's mouth. */
const FILLER = /^(?:Got it\. Thanks for the (?:additional )?context!|\[The previous response was interrupted[^\]]*\])$/;

export interface Source {
  file: string;
  id: string;
  /** Older clients wrote one JSON document, not a log. */
  isDocument: boolean;
}

export interface Session {
  /** The `chats` folder that holds the session's own file. */
  folder: string;
  /** The subagents read so far. */
  seen: Set<string>;
  context: Context;
}

/** What the model saw or wrote in a message that does not travel. */
const unsentText = ({ content, thoughts, toolCalls }: JsonObject): string =>
  stringsOf([
    partsOf(content).filter((part) => !isImage(part)),
    thoughts,
    asObjects(toolCalls).map(({ args, resultDisplay }) => [args, resultDisplay]),
  ]);

/** Reads one file: the session's own, or with `subagent` that of the subagent which that call started. */
export class Conversation {
  readonly #source: Source;
  readonly #session: Session;
  readonly #subagent: string | undefined;
  readonly #tools: Tools;
  #lastPrompt: string | undefined;

  constructor(source: Source, session: Session, subagent?: string) {
    this.#source = source;
    this.#session = session;
    this.#subagent = subagent;
    this.#tools = new Tools(dirname(session.folder), source.id, session.context);
  }

  items(): AsyncGenerator<Item[]> {
    return this.#source.isDocument ? this.#document() : this.#log();
  }

  async *#document(): AsyncGenerator<Item[]> {
    for await (const record of readDocument(this.#source.file, this.#session.context)) {
      if (typeof record === "string") yield [{ skipped: record }];
      else if (!("messages" in record)) yield* this.#message(record);
    }
  }

  async *#log(): AsyncGenerator<Item[]> {
    const { file } = this.#source;
    const { context } = this.#session;
    const range = readingOf(file, context);
    const replay = new Replay();
    let line = 0;
    for await (const record of readRecords(file, context, { end: range.end })) replay.see(asObject(record), line++);

    line = 0;
    for await (const record of readRecords(file, context, range)) {
      const position = line++;
      if (typeof record === "string") {
        yield [{ skipped: record }];
        continue;
      }
      const title = asText(record.summary ?? asObject(record.$set).summary);
      if (title && !this.#subagent) yield [{ title }];
      if (!(record.id || record.sessionId || record.$set || record.$patch || record.$rewindTo)) {
        yield [{ skipped: "unknown" }];
      }
      for (const message of messagesIn(record)) {
        const standing = replay.messages.get(message.id);
        if (standing?.line !== position || standing.fate === "copy") continue;
        if (standing.fate === "stands") yield* this.#message(standing.revised ?? message);
        else yield [{ skipped: "rewound" }, { unsent: unsentText(standing.revised ?? message) }];
      }
    }
  }

  async *#message(message: JsonObject): AsyncGenerator<Item[]> {
    const here = (items: Item[]) => placed(items, asText(message.timestamp), this.#subagent);
    yield here(this.#words(message));
    const calls = asObjects(message.toolCalls);
    yield here(calls.flatMap((call) => this.#tools.call(call)));
    for (const call of calls) {
      yield* this.#subagentOf(call);
      yield here(this.#tools.result(call));
    }
  }

  #words(message: JsonObject): Item[] {
    const parts = partsOf(message.content);
    const text = textOf(parts);
    switch (message.type) {
      case "user":
        return this.#heard(message, parts, text);
      case "gemini": {
        const thoughts = stringsOf([message.thoughts, parts.filter((part) => part.thought)]);
        return [{ unsent: thoughts }, ...(FILLER.test(text) ? [] : spoken(text))];
      }
      case "info":
      case "warning":
      case "error":
        return text === "Request cancelled." ? noticed(INTERRUPTED) : [{ unsent: text }];
      default:
        return [{ skipped: "unknown" }, { unsent: unsentText(message) }];
    }
  }

  #heard(message: JsonObject, parts: JsonObject[], whole: string): Item[] {
    const summary = summaryIn(message);
    if (summary) return [{ unsent: whole }, { event: { type: "compaction", summary } }];
    const steering = STEERING.exec(whole)?.[1];
    if (steering) return typed(steering, "mid-turn");
    const [, command, output = ""] = TYPED_COMMAND.exec(whole) ?? [];
    if (command) {
      const id = asText(message.id) ?? "";
      return [{ event: callOf({ "!": { shell: "command" } }, id, "!", { command }) }, resultOf(id, { output })];
    }
    const text = typedText(message);
    // When Gemini prompts itself to go on, it displays the user's last prompt again.
    if (!text || (message.displayContent && text === this.#lastPrompt)) return [{ unsent: whole }];
    this.#lastPrompt = text;
    const images = parts.filter(isImage).map((): Item => ({ skipped: "image" }));
    return [...images, { unsent: text === whole ? "" : whole }, ...typed(text)];
  }

  async *#subagentOf(call: JsonObject): AsyncGenerator<Item[]> {
    const id = asText(call.agentId);
    if (!id || this.#session.seen.has(id)) return;
    this.#session.seen.add(id);
    const file = sideFile(this.#session.folder, this.#source.id, `${id}.jsonl`);
    if (file) yield* new Conversation({ file, id, isDocument: false }, this.#session, asText(call.id)).items();
    else yield [{ skipped: "side-file" }];
  }
}
