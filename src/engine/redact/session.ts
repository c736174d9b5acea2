import { availableParallelism } from "node:os";
import canonicalJson from "fast-json-stable-stringify";
import type { Context } from "../context.ts";
import type { Event } from "../transcript/events.ts";
import { Answers } from "./answers.ts";
import { batchScanner, type Item, mapTexts, type Scans } from "./batches.ts";
import type { Scan } from "./detector.ts";
import type { Redacted, Redactor } from "./redactor.ts";
import { Spool } from "./spool.ts";
import type { ScanningThread } from "./thread.ts";

export interface ScannedSession {
  /** Pass two: each event redacted, with its canonical JSON. */
  events(): AsyncIterable<{ event: Event; line: Redacted }>;
}

const BATCH_CHARACTERS = 1 << 18;
/** What an event weighs beside its text. */
const EVENT_CHARACTERS = 100;
/** How far reading may run ahead of the scanning thread. */
const BATCHES_AHEAD = 12;
const NOTHING: Scan = { hits: [], layers: [], inherited: 0 };

const PLACES: Record<Event["type"], string> = {
  user: "prompt",
  agent: "agent's reply",
  call: "tool call",
  result: "tool result",
  plan: "plan",
  verdict: "plan",
  question: "question",
  todos: "todo list",
  compaction: "compaction",
  notice: "notice",
  "pick-up": "inherited Digest",
};

function weightOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, field) => sum + weightOf(field), 0);
}

async function* batchesOf(
  items: AsyncIterable<Item> | Iterable<Item>,
): AsyncGenerator<{ batch: Item[]; weight: number }> {
  const answers = new Answers();
  let batch: Item[] = [];
  let weight = 0;
  for await (const item of items) {
    if ("event" in item) for (const unsent of answers.exchangesIn(item.event)) batch.push({ unsent });
    batch.push(item);
    weight += EVENT_CHARACTERS + weightOf(item);
    if (weight < BATCH_CHARACTERS) continue;
    yield { batch, weight };
    [batch, weight] = [[], 0];
  }
  if (batch.length > 0) yield { batch, weight };
}

/** Pass one: learns every value in the session, and keeps its events in `scratchFolder` for pass two. */
export async function scanSession(
  items: AsyncIterable<Item> | Iterable<Item>,
  redactor: Redactor,
  scratchFolder: string,
  context: Context,
): Promise<ScannedSession> {
  const [batches, scansOfBatches] = [new Spool<Item[]>(scratchFolder), new Spool<Scans>(scratchFolder)];
  const keep = (scans: Scans) => {
    for (const scan of scans) if (scan) redactor.remember(scan);
    scansOfBatches.add(scans);
  };
  const scanHere = batchScanner(redactor.teamPatterns);
  let thread: ScanningThread | undefined;
  let characters = 0;
  try {
    for await (const { batch, weight } of batchesOf(items)) {
      batches.add(batch);
      characters += weight;
      if (!thread && characters > context.limits.oneThreadCharacters && availableParallelism() > 1) {
        thread = new (await import("./thread.ts")).ScanningThread(redactor.teamPatterns);
      }
      if (!thread) keep(await scanHere(batch));
      thread?.send(batches.flush());
      if (thread?.waiting === BATCHES_AHEAD) keep(await thread.take());
    }
    while (thread?.waiting) keep(await thread.take());
  } finally {
    await thread?.end();
  }

  return {
    async *events() {
      const allScans = scansOfBatches[Symbol.iterator]();
      try {
        for (const batch of batches) {
          context.signal?.throwIfAborted();
          const scans = (allScans.next().value as Scans).values();
          for (const item of batch) {
            if ("event" in item) yield redactedEvent(item.event, scans, redactor);
            else scans.next();
          }
        }
      } finally {
        allScans.return(undefined);
      }
    },
  };
}

function redactedEvent(raw: Event, scans: Iterator<Scan | undefined>, redactor: Redactor) {
  const place = `turn ${raw.turn}, ${PLACES[raw.type]}`;
  // `mapTexts` sorts our own keys. Only a tool's arguments need the slower writer.
  let isInOrder = true;
  const event = mapTexts(raw, (text, isJson) => {
    const scan = scans.next().value ?? NOTHING;
    if (!isJson) return redactor.replace(text, redactor.locate(text, scan), place);
    isInOrder = false;
    return JSON.parse(redactor.replace(text, redactor.locateInJson(text, scan), place));
  }) as Event;
  return { event, line: (isInOrder ? JSON.stringify(event) : canonicalJson(event)) as Redacted };
}
