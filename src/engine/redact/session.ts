import { availableParallelism } from "node:os";
import type { Context } from "../context.ts";
import type { Event } from "../transcript/events.ts";
import { Answers } from "./answers.ts";
import type { Scan } from "./detector.ts";
import { pageScanner, type Scans, TAG } from "./pages.ts";
import type { Redactor } from "./redactor.ts";
import { type Page, Spool, textOf } from "./spool.ts";
import { mapTexts } from "./texts.ts";
import type { ScanningThread } from "./thread.ts";

type Item = { event: Event } | { unsent: string };

declare const redacted: unique symbol;
/** Its own keys are sorted, though not those of a tool's arguments. */
export type RedactedEvent = Event & { readonly [redacted]: true };

export interface ScannedSession {
  /** Pass two. */
  events(): Iterable<RedactedEvent>;
}

/** How far reading may run ahead of the scanning thread. */
const PAGES_AHEAD = 12;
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
  items: AsyncIterable<Item> | Iterable<Item>,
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
  const scanHere = pageScanner(redactor.teamPatterns);
  const unscanned: Page[] = [];
  let thread: ScanningThread | undefined;
  async function startThreadFor(bytes: number): Promise<void> {
    if (thread || bytes <= context.limits.oneThreadBytes || availableParallelism() === 1) return;
    thread = new (await import("./thread.ts")).ScanningThread(redactor.teamPatterns);
  }

  try {
    await startThreadFor(expectedBytes);
    for await (const item of items) {
      spool(item, answers, texts);
      if (!texts.isFull) continue;
      unscanned.push(texts.flush());
      await startThreadFor(texts.written);
      // Pages wait until it is known which thread scans, since each would have to compile the rules for itself.
      if (!thread && texts.written <= context.limits.oneThreadBytes) continue;
      for (const page of unscanned.splice(0)) {
        if (thread) thread.send(page);
        else keep(await scanHere(page));
      }
      while (thread && thread.waiting > PAGES_AHEAD) keep(await thread.take());
    }
    // Beside a thread there is time for it, and it readies the rules for the Digest.
    const last = await scanHere(texts.flush());
    while (thread?.waiting) keep(await thread.take());
    for (const page of unscanned) keep(await scanHere(page));
    keep(last);
  } catch (error) {
    // It may have the spool open, which Windows would then not remove.
    await thread?.end();
    throw error;
  }
  void thread?.end();
  return { events: () => redactedEvents(texts, scansOfPages, redactor, context) };
}

function spool(item: Item, answers: Answers, texts: Spool): void {
  if ("unsent" in item) {
    texts.add(item.unsent, TAG.unsent);
    return;
  }
  for (const exchange of answers.exchangesIn(item.event)) texts.add(exchange, TAG.unsent);
  const outline = mapTexts(item.event, (text) => {
    texts.add(text, TAG.text);
    return "";
  });
  texts.add(JSON.stringify(outline), TAG.outline);
}

function* redactedEvents(texts: Spool, scansOfPages: Spool, redactor: Redactor, { signal }: Context) {
  const pages = texts.pages();
  for (const entries of scansOfPages.pages()) {
    for (const entry of entries) {
      signal?.throwIfAborted();
      const scans: Scans = JSON.parse(textOf(entry));
      const held: ScannedText[] = [];
      for (const [number, each] of (pages.next().value as typeof entries).entries()) {
        if (each.tag === TAG.text) held.push({ text: textOf(each), scan: scans[number] ?? NOTHING });
        if (each.tag === TAG.outline) yield redactedEvent(JSON.parse(textOf(each)), held.splice(0), redactor);
      }
    }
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
