// A session is scanned in batches, on this thread or another.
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

export async function scanBatch(items: readonly Item[], teamPatterns: readonly TeamPattern[]): Promise<Scans> {
  const texts: string[] = [];
  const unsent = new Set<number>();
  for (const item of items) {
    if ("event" in item) mapTexts(item.event, (text) => texts.push(text));
    else unsent.add(texts.push(item.unsent) - 1);
  }
  // Hosts repeat themselves: a file is read twice, or written and then shown.
  const latestOfLength = new Map<number, number>();
  const scans: Scans = [];
  for (const text of texts) {
    const earlier = latestOfLength.get(text.length) ?? -1;
    latestOfLength.set(text.length, scans.length);
    const scan = texts[earlier] === text ? scans[earlier] : await scanText(text, teamPatterns);
    scans.push(scan && scan.hits.length + scan.layers.length + scan.inherited > 0 ? scan : undefined);
  }
  // What does not travel must not move the numbering, or a dry run's own output would change the bundle.
  return scans.map((scan, index) => (scan && unsent.has(index) ? { ...scan, inherited: 0 } : scan));
}
