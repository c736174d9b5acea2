// A session is scanned in batches, on this thread or another.
import { createHash } from "node:crypto";
import canonicalJson from "fast-json-stable-stringify";
import type { Event } from "../transcript/events.ts";
import type { Scan, TeamPattern } from "./detector.ts";
import { scanText } from "./scan.ts";

export type Item = { event: Event } | { unsent: string };

/** One for each text of a batch, in order. Most texts give nothing away, and have none. */
export type Scans = (Scan | undefined)[];

/** Fields that we fill ourselves. Any other is scanned, so a new one cannot be forgotten. */
const OURS = new Set(["type", "turn", "at", "id", "call", "subagent", "kind", "status", "via"]);
/** A tool's arguments, whose keys are the tool's own: they label values, and can hold one. */
const FREE_FORM = "input";

/** A copy of `value` with each text changed and its keys sorted. */
export function mapTexts(value: unknown, change: (text: string, isJson: boolean) => unknown): unknown {
  if (typeof value === "string") return change(value, false);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[key];
    if (field === undefined) continue;
    if (OURS.has(key)) copy[key] = field;
    else copy[key] = key === FREE_FORM ? change(canonicalJson(field), true) : mapTexts(field, change);
  }
  return copy;
}

/** A shorter text is quicker to scan again than to recognise. */
const WORTH_RECOGNISING = 1024;
const TEXTS_REMEMBERED = 8192;
const LAYERS_REMEMBERED = 32;

export type BatchScanner = (items: readonly Item[]) => Promise<Scans>;

/** Sessions repeat themselves, as when a file is read twice, so it scans a long text only once. */
export function batchScanner(teamPatterns: readonly TeamPattern[]): BatchScanner {
  const earlier = new Map<string, Scan | undefined>();

  async function scan(text: string): Promise<Scan | undefined> {
    const key = text.length >= WORTH_RECOGNISING && createHash("sha256").update(text, "utf16le").digest("base64");
    if (key && earlier.has(key)) return earlier.get(key);
    const found = await scanText(text, teamPatterns);
    const telling = found.hits.length + found.layers.length + found.inherited > 0 ? found : undefined;
    if (earlier.size === TEXTS_REMEMBERED) earlier.clear();
    // A hit's value would keep its whole text alive.
    if (key && found.hits.length === 0 && found.layers.length <= LAYERS_REMEMBERED) earlier.set(key, telling);
    return telling;
  }

  return async (items) => {
    const scans: Scans = [];
    for (const item of items) {
      if ("unsent" in item) {
        // What does not travel must not move the numbering, or a dry run's own output would change the bundle.
        const found = await scan(item.unsent);
        scans.push(found && { ...found, inherited: 0 });
        continue;
      }
      const texts: string[] = [];
      mapTexts(item.event, (text) => texts.push(text));
      for (const text of texts) scans.push(await scan(text));
    }
    return scans;
  };
}
