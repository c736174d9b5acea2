// Redacted events as the bytes of `transcript.jsonl`: one line of canonical JSON each.
import canonicalJson from "fast-json-stable-stringify";
import type { RedactedEvent } from "../redact/session.ts";
import { roomToEscape, writeEscaped } from "./escaping.ts";
import type { Event } from "./events.ts";
import { NEWLINE } from "./lines.ts";

const CHUNK_BYTES = 1 << 20;
/** The lengths of text that we escape ourselves. */
const ESCAPED = { least: 512, most: 100_000 };
/** Before this much is written `JSON.stringify` is the quicker, since it needs no warming up. */
const WARM_BYTES = 1 << 20;

/** Our own keys are already sorted. Only a tool's arguments need the slower writer. */
const lineOf = (event: Event) => ("input" in event ? canonicalJson(event) : JSON.stringify(event));

const suits = (text = "") => text.length >= ESCAPED.least && text.length <= ESCAPED.most;

/** A line in three parts, of which the middle one has yet to be escaped. */
interface Parts {
  before: string;
  plain: string;
  after: string;
}

/** A character takes at most three bytes, and the line feed one. */
const roomFor = ({ before, plain, after }: Parts) => 3 * (before.length + after.length) + roomToEscape(plain) + 1;

const whole = (event: Event): Parts => ({ before: lineOf(event), plain: "", after: "" });

/** `plain` belongs under the first such key of `emptied`. Inside a string the key's quotes would be escaped. */
function around(emptied: Event, key: string, plain: string): Parts {
  const line = lineOf(emptied);
  const cut = line.indexOf(key) + key.length;
  return { before: line.slice(0, cut), plain, after: line.slice(cut) };
}

/** Most of a transcript is what tools printed and what was written to files. */
function partsOf(event: Event): Parts {
  if (event.type === "result" && suits(event.output))
    return around({ ...event, output: "" }, '"output":"', event.output);
  const change = event.type === "call" && event.changes?.length === 1 ? event.changes[0] : undefined;
  if (event.type !== "call" || !change?.after || !suits(change.after)) return whole(event);
  return around({ ...event, changes: [{ ...change, after: "" }] }, '"after":"', change.after);
}

function writeParts({ before, plain, after }: Parts, chunk: Buffer, at: number): number {
  const opened = at + chunk.write(before, at);
  if (!plain) return opened;
  const escaped = writeEscaped(plain, chunk, opened);
  return escaped + chunk.write(after, escaped);
}

/** Each chunk is valid only until the next is asked for. */
export async function* transcriptChunks(events: Iterable<RedactedEvent>): AsyncGenerator<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  let written = 0;
  for (const event of events) {
    const parts = written < WARM_BYTES ? whole(event) : partsOf(event);
    const room = roomFor(parts);
    if (filled + room > chunk.length) {
      yield chunk.subarray(0, filled);
      written += filled;
      filled = 0;
    }
    if (room > chunk.length) yield Buffer.from(parts.plain ? lineOf(event) : parts.before);
    else filled = writeParts(parts, chunk, filled);
    chunk[filled++] = NEWLINE;
  }
  yield chunk.subarray(0, filled);
}
