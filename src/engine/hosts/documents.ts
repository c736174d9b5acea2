// A session kept as one JSON document, read a message at a time. Streaming JSON parsers build each value whole before
// a limit can apply, and stop at the first fault. This only finds where each message ends.
import { createReadStream } from "node:fs";
import type { Context } from "../context.ts";
import type { SkipReason } from "../transcript/items.ts";
import { type JsonObject, parseRecord } from "../transcript/lines.ts";
import { asObjects } from "./fields.ts";
import { readPart } from "./files.ts";

const CHUNK_BYTES = 1 << 20;
const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');
const BEFORE_MESSAGES = /"messages"\s*:\s*$/;

/** Splits `{..., "messages": [{...}, {...}], ...}` into its messages and the rest. */
export class Splitter {
  /** The document so far, less its messages. */
  outline = Buffer.alloc(0);
  depth = 0;
  #inString = false;
  #escaped = false;
  #inMessages = false;
  #held: Buffer[] = [];
  #heldBytes = 0;
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Yields each message that ends in this chunk, and `undefined` for one past the limit. */
  *split(chunk: Buffer): Generator<Buffer | undefined> {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString) {
        at = this.#endOfString(chunk, at);
        continue;
      }
      const byte = chunk[at];
      if (byte === QUOTE) this.#inString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        this.depth++;
        if (this.depth === 2 && byte === OPEN_LIST) {
          this.#addToOutline(chunk.subarray(from, at));
          this.#inMessages = BEFORE_MESSAGES.test(this.outline.subarray(-256).toString());
          if (this.#inMessages) this.#addToOutline(Buffer.from("[]"));
          from = at;
        } else if (this.depth === 3 && this.#inMessages) from = at;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        this.depth--;
        if (!this.#inMessages || this.depth > 2) continue;
        if (this.depth === 2) yield this.#release(chunk.subarray(from, at + 1));
        else this.#inMessages = false;
        from = at + 1;
      }
    }
    if (!this.#inMessages) this.#addToOutline(chunk.subarray(from));
    else if (this.depth > 2) this.#hold(chunk.subarray(from));
  }

  /** The position of the closing quote, or the end of the chunk. */
  #endOfString(chunk: Buffer, start: number): number {
    let from = this.#escaped ? start + 1 : start;
    for (;;) {
      const quote = chunk.indexOf(QUOTE as number, from);
      const end = quote < 0 ? chunk.length : quote;
      let backslashes = 0;
      while (end - backslashes > from && chunk[end - backslashes - 1] === BACKSLASH) backslashes++;
      this.#escaped = backslashes % 2 === 1;
      if (quote < 0) return end;
      this.#inString = this.#escaped;
      if (!this.#inString) return end;
      from = quote + 1;
    }
  }

  #addToOutline(bytes: Buffer): void {
    if (this.outline.length < CHUNK_BYTES) this.outline = Buffer.concat([this.outline, bytes]);
  }

  #hold(bytes: Buffer): void {
    this.#heldBytes += bytes.length;
    if (this.#heldBytes <= this.#maxBytes) this.#held.push(bytes);
  }

  #release(last: Buffer): Buffer | undefined {
    this.#hold(last);
    const message = this.#heldBytes > this.#maxBytes ? undefined : Buffer.concat(this.#held);
    this.#held = [];
    this.#heldBytes = 0;
    return message;
  }

  /** The members before `messages`, or all of them once the document has ended. */
  header(): Buffer {
    const start = Math.max(0, this.outline.indexOf(OPEN_OBJECT as number));
    return Buffer.concat([this.outline.subarray(start), Buffer.from(this.depth > 0 ? "}" : "")]);
  }
}

/** First the members that precede `messages`, as one record; then each message, or why it is not one. */
export async function* readDocument(file: string, context: Context): AsyncGenerator<JsonObject | SkipReason> {
  const splitter = new Splitter(context.limits.recordBytes);
  let header: JsonObject | SkipReason | undefined;
  for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES, signal: context.signal })) {
    for (const message of splitter.split(chunk)) {
      if (!header) {
        header = parseRecord(splitter.header(), context) ?? "malformed";
        yield header;
      }
      yield parseRecord(message, context) ?? "malformed";
    }
  }
  if (!header) yield parseRecord(splitter.header(), context) ?? "malformed";
  else if (splitter.depth > 0) yield "malformed";
}

/** The same records as far as they are whole within the first `length` bytes. */
export function documentHead(file: string, length: number, context: Context): JsonObject[] {
  const splitter = new Splitter(length);
  const messages = [...splitter.split(Buffer.from(readPart(file, 0, length)))];
  return asObjects([splitter.header(), ...messages].map((bytes) => parseRecord(bytes, context)));
}
