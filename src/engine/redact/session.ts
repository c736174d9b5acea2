import { open } from "node:fs/promises";
import { join } from "node:path";
import canonicalJson from "fast-json-stable-stringify";
import type { Context } from "../context.ts";
import { OWNER_ONLY } from "../scratch.ts";
import type { Event } from "../transcript/events.ts";
import { lineBatches } from "../transcript/lines.ts";
import type { Redacted, Redactor } from "./redactor.ts";

export interface ScannedSession {
  /** Pass two: each event redacted, with its canonical JSON. */
  events(): AsyncIterable<{ event: Event; line: Redacted }>;
}

/** Pass one: learns every value in the session, and keeps its events in `scratchFolder` for pass two. */
export async function scanSession(
  items: AsyncIterable<{ event: Event } | { unsent: string }>,
  redactor: Redactor,
  scratchFolder: string,
  context: Context,
): Promise<ScannedSession> {
  const file = join(scratchFolder, "spool");
  const spool = await open(file, "wx", OWNER_ONLY.file);
  try {
    for await (const item of items) {
      const text = "event" in item ? JSON.stringify(item.event) : item.unsent;
      await redactor.learn(text);
      if ("event" in item) await spool.writeFile(`${text}\n`);
    }
  } finally {
    await spool.close();
  }
  return {
    async *events() {
      for await (const batch of lineBatches(file, { maxBytes: Number.POSITIVE_INFINITY })) {
        context.signal?.throwIfAborted();
        for (const line of batch) {
          const raw: Event = JSON.parse(String(line));
          const event = await redactor.redactJson(raw, `turn ${raw.turn}`);
          yield { event, line: canonicalJson(event) as Redacted };
        }
      }
    },
  };
}
