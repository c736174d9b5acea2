// Reading an unpacked bundle. Its hashes have been checked; what it says is still a stranger's data.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { type Event, eventSchema } from "../transcript/events.ts";
import { readRecords } from "../transcript/lines.ts";
import { MEMBER } from "./manifest.ts";

export const readDigest = ({ path }: { path: string }): Promise<string> => readFile(join(path, MEMBER.digest), "utf8");

/** The transcript's events, each validated as it is read. A fault can come late, so act only after the last. */
export async function* readTranscript({ path }: { path: string }, context: Context): AsyncGenerator<Event> {
  let position = 0;
  for await (const record of readRecords(join(path, MEMBER.transcript), context)) {
    position++;
    if (!z.validate(eventSchema, record)) {
      throw new Failure("bad-transcript", `Event ${position} of the transcript is not one that overtoyou writes.`, {
        remedy: "The transcript was not used. Ask the sender to hand it off again.",
      });
    }
    yield record;
  }
}
