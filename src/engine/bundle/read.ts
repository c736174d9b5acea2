// Reading an unpacked bundle. Its hashes have been checked; what it says is still a stranger's data.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { type Event, eventSchema } from "../transcript/events.ts";
import { lineBatches, parseRecord } from "../transcript/lines.ts";
import { MEMBER } from "./manifest.ts";

export const readDigest = ({ path }: { path: string }): Promise<string> => readFile(join(path, MEMBER.digest), "utf8");

/**
 * The transcript's events, each validated as it is read. A fault can come late, so act only after the last.
 * A line that is not `wanted` is passed over without being parsed.
 */
export async function* readTranscript(
  { path }: { path: string },
  context: Context,
  wanted: (line: Buffer) => boolean = () => true,
): AsyncGenerator<Event> {
  let position = 0;
  for await (const batch of lineBatches(join(path, MEMBER.transcript), { maxBytes: context.limits.recordBytes })) {
    context.signal?.throwIfAborted();
    for (const line of batch) {
      position++;
      if (line && !wanted(line)) continue;
      const record = parseRecord(line, context);
      if (!z.validate(eventSchema, record)) throw badEvent(position);
      yield record;
    }
  }
}

const badEvent = (position: number) =>
  new Failure("bad-transcript", `Line ${position} of the transcript is not an event that overtoyou writes.`, {
    remedy: "The transcript was not used. Ask the sender to hand it off again.",
  });
