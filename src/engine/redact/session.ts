import canonicalJson from "fast-json-stable-stringify";
import type { Context } from "../context.ts";
import type { Event } from "../transcript/events.ts";
import { isObject } from "../transcript/lines.ts";
import { Answers } from "./answers.ts";
import type { Scan } from "./detector.ts";
import type { Redacted, Redactor } from "./redactor.ts";
import { Spool } from "./spool.ts";

export interface ScannedSession {
  /** Pass two: each event redacted, with its canonical JSON. */
  events(): AsyncIterable<{ event: Event; line: Redacted }>;
}

/** Fields that we fill ourselves. Any other is scanned, so a new one cannot be forgotten. */
const OURS = new Set(["type", "turn", "at", "id", "call", "subagent", "kind", "status", "via"]);
/** A tool's arguments, whose keys are the tool's own: they label values, and can hold one. */
const FREE_FORM = "input";
/** What an event weighs beside its text. */
const EVENT_CHARACTERS = 100;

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

/** A copy of `value` with each text changed, in an order that does not depend on the order of its keys. */
function mapTexts(value: unknown, change: (text: string, isJson: boolean) => unknown): unknown {
  if (typeof value === "string") return change(value, false);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const field = value[key];
    if (field === undefined) continue;
    if (OURS.has(key)) copy[key] = field;
    else copy[key] = key === FREE_FORM ? change(canonicalJson(field), true) : mapTexts(field, change);
  }
  return copy;
}

const NOTHING: Scan = { hits: [], layers: [] };
const REMEMBERED = { texts: 256, characters: 1 << 20 };

/** Hosts repeat themselves: a file is read twice, or written and then shown. The latest text of each length is kept. */
function scanningOnce(redactor: Redactor): (text: string) => Promise<Scan | undefined> {
  const latest = new Map<number, { text: string; scan: Scan | undefined }>();
  let characters = 0;
  return async (text) => {
    const earlier = latest.get(text.length);
    if (earlier?.text === text) return earlier.scan;
    const found = await redactor.scan(text);
    const scan = found.hits.length + found.layers.length > 0 ? found : undefined;
    if (!earlier) characters += text.length;
    latest.set(text.length, { text, scan });
    if (latest.size > REMEMBERED.texts || characters > REMEMBERED.characters) {
      latest.clear();
      characters = 0;
    }
    return scan;
  };
}

/** Pass one: learns every value in the session, and keeps its events in `scratchFolder` for pass two. */
export async function scanSession(
  items: AsyncIterable<{ event: Event } | { unsent: string }>,
  redactor: Redactor,
  scratchFolder: string,
  context: Context,
): Promise<ScannedSession> {
  const spool = await Spool.in<{ event: Event; scans: (Scan | undefined)[] }>(scratchFolder);
  const scanOnce = scanningOnce(redactor);
  const answers = new Answers();
  for await (const item of items) {
    if ("unsent" in item) {
      await scanOnce(item.unsent);
      continue;
    }
    const exchange = answers.exchangeEndingIn(item.event);
    if (exchange) await redactor.learn(exchange);
    const texts: string[] = [];
    mapTexts(item.event, (text) => texts.push(text));
    const scans = [];
    for (const text of texts) scans.push(await scanOnce(text));
    const characters = texts.reduce((sum, text) => sum + text.length, EVENT_CHARACTERS);
    spool.add({ event: item.event, scans }, characters);
  }

  return {
    async *events() {
      for (const { event: raw, scans } of spool) {
        context.signal?.throwIfAborted();
        const place = `turn ${raw.turn}, ${PLACES[raw.type]}`;
        let index = 0;
        // `mapTexts` sorts our own keys. Only a tool's arguments need the slower writer.
        let isInOrder = true;
        const event = mapTexts(raw, (text, isJson) => {
          const scan = scans[index++] ?? NOTHING;
          if (!isJson) return redactor.replace(text, redactor.locate(text, scan), place);
          isInOrder = false;
          return JSON.parse(redactor.replace(text, redactor.locateInJson(text, scan), place));
        }) as Event;
        yield { event, line: (isInOrder ? JSON.stringify(event) : canonicalJson(event)) as Redacted };
      }
    },
  };
}
