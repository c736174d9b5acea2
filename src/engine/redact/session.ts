import type { Context } from "../context.ts";
import type { Event } from "../transcript/events.ts";
import { Answers } from "./answers.ts";
import type { Scan } from "./detector.ts";
import { type Scans, TAG } from "./pages.ts";
import { ScanQueue } from "./queue.ts";
import type { Redactor } from "./redactor.ts";
import { type Entry, Spool, textOf } from "./spool.ts";
import { mapTexts } from "./texts.ts";

type Item = { event: Event } | { unsent: string };

declare const redacted: unique symbol;
/** Its own keys are sorted, though not those of a tool's arguments. */
export type RedactedEvent = Event & { readonly [redacted]: true };

export interface ScannedSession {
  /** Pass two, which can be made only once. */
  events(): Iterable<RedactedEvent>;
}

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

/** Pass one: learns every value in the session, and keeps its events in `scratchFolder` for pass two. */
export async function scanSession(
  batches: AsyncIterable<Item[]> | Iterable<Item[]>,
  redactor: Redactor,
  scratchFolder: string,
  context: Context,
  expectedBytes = 0,
): Promise<ScannedSession> {
  const [texts, scansOfPages] = [new Spool(scratchFolder), new Spool(scratchFolder)];
  const keep = (scans: Scans) => {
    for (const scan of Object.values(scans)) redactor.remember(scan);
    scansOfPages.add(JSON.stringify(scans));
    if (scansOfPages.isFull) scansOfPages.flush();
  };
  const answers = new Answers();
  const queue = new ScanQueue(texts, redactor.teamPatterns, keep, context);
  const add = (item: Item) => enqueue(item, answers, queue);
  try {
    await queue.expect(expectedBytes);
    for await (const items of batches) {
      items.forEach(add);
      if (queue.hasFullPages) await queue.scanFullPages();
    }
    await queue.scanRest();
  } catch (error) {
    // Its thread may have the spool open, which Windows would then not remove.
    await queue.end();
    throw error;
  }
  void queue.end();
  return { events: () => redactedEvents(texts, scansOfPages, redactor, context) };
}

function enqueue(item: Item, answers: Answers, queue: ScanQueue): void {
  if ("unsent" in item) {
    queue.add(item.unsent, TAG.unsent);
    return;
  }
  for (const exchange of answers.exchangesIn(item.event)) queue.add(exchange, TAG.unsent);
  const outline = mapTexts(item.event, (text) => {
    queue.add(text, TAG.text);
    return "";
  });
  queue.add(JSON.stringify(outline), TAG.outline);
}

function* redactedEvents(texts: Spool, scansOfPages: Spool, redactor: Redactor, { signal }: Context) {
  const pages = texts.pages();
  for (const entries of scansOfPages.pages()) {
    for (const entry of entries) {
      signal?.throwIfAborted();
      yield* eventsIn(pages.next().value as Entry[], JSON.parse(textOf(entry)), redactor);
    }
  }
}

function* eventsIn(page: Entry[], scans: Scans, redactor: Redactor): Generator<RedactedEvent> {
  const held: ScannedText[] = [];
  for (const [number, entry] of page.entries()) {
    if (entry.tag === TAG.text) held.push({ text: textOf(entry), scan: scans[number] ?? NOTHING });
    if (entry.tag === TAG.outline) yield redactedEvent(JSON.parse(textOf(entry)), held.splice(0), redactor);
  }
}

interface ScannedText {
  text: string;
  scan: Scan;
}

function redactedEvent(outline: Event, texts: ScannedText[], redactor: Redactor): RedactedEvent {
  const place = `turn ${outline.turn}, ${PLACES[outline.type]}`;
  let next = 0;
  return mapTexts(outline, (_, isJson) => {
    const { text, scan } = texts[next++] as ScannedText;
    if (!isJson) return redactor.replace(text, redactor.locate(text, scan), place);
    return JSON.parse(redactor.replace(text, redactor.locateInJson(text, scan), place));
  }) as RedactedEvent;
}
