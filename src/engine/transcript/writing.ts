// Redacted events as the bytes of `transcript.jsonl`: one line of canonical JSON each.
import canonicalJson from "fast-json-stable-stringify";
import type { RedactedEvent } from "../redact/session.ts";
import { roomToEscape, writeEscaped } from "./escaping.ts";
import { NEWLINE } from "./lines.ts";

const CHUNK_BYTES = 1 << 20;
/** The lengths of output that we escape ourselves. The longest still has room in a chunk. */
const ESCAPED = { least: 512, most: 1 << 16 };
/** Before this much is written `JSON.stringify` is the quicker, since it needs no warming up. */
const WARM_BYTES = 1 << 20;
const OUTPUT = '"output":"';

/** Our own keys are already sorted. Only a tool's arguments need the slower writer. */
const lineOf = (event: RedactedEvent) => ("input" in event ? canonicalJson(event) : JSON.stringify(event));

/** A line in three parts, of which the middle one has yet to be escaped. */
function partsOf(event: RedactedEvent, written: number): { before: string; plain: string; after: string } {
  const suits = event.type === "result" && event.output.length >= ESCAPED.least && event.output.length <= ESCAPED.most;
  if (!suits || written < WARM_BYTES || !event.output.isWellFormed()) {
    return { before: lineOf(event), plain: "", after: "" };
  }
  const rest = JSON.stringify({ ...event, output: "" });
  const cut = rest.indexOf(OUTPUT) + OUTPUT.length;
  return { before: rest.slice(0, cut), plain: event.output, after: rest.slice(cut) };
}

/** Each chunk is valid only until the next is asked for. */
export async function* transcriptChunks(events: Iterable<RedactedEvent>): AsyncGenerator<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  let written = 0;
  for (const event of events) {
    const { before, plain, after } = partsOf(event, written);
    const room = 3 * (before.length + after.length) + roomToEscape(plain);
    if (filled + room > chunk.length) {
      yield chunk.subarray(0, filled);
      written += filled;
      filled = 0;
    }
    if (room > chunk.length) yield Buffer.from(before);
    else filled += chunk.write(before, filled);
    if (plain) {
      filled = writeEscaped(plain, chunk, filled);
      filled += chunk.write(after, filled);
    }
    chunk[filled++] = NEWLINE;
  }
  yield chunk.subarray(0, filled);
}
