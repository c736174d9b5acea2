// A session is scanned a page of its spool at a time, on this thread or another.
import { crc32 } from "node:zlib";
import type { HalfScan, Scan, TeamPattern } from "./detector.ts";
import { scanText } from "./scan.ts";
import { type Entry, type Page, pageOf, pageReader, textOf } from "./spool.ts";

/** What an entry of a session's spool holds. An event is its texts, and then its outline without them. */
export const TAG = { text: 0, unsent: 1, outline: 2 } as const;

/** By the number of the entry in its page. Most texts give nothing away, and have none. */
export type Scans = Record<number, Scan>;

export interface PageToScan {
  page: Page;
  /** The scans that were begun already, by the same numbers. */
  halves: Record<number, HalfScan>;
}

/** A shorter text is quicker to scan again than to recognise. */
const WORTH_RECOGNISING = 1024;
const TEXTS_REMEMBERED = 8192;
const FINDINGS_REMEMBERED = 32;

const isTelling = ({ hits, layers, inherited }: Scan) => hits.length + layers.length + inherited > 0;

/** Sessions repeat themselves, as when a file is read twice, so it scans a long text only once. */
export function pageScanner(teamPatterns: readonly TeamPattern[]): (page: PageToScan) => Promise<Scans> {
  const [read, readAgain] = [pageReader(), pageReader()];
  const earlier = new Map<number, { page: Page; scan: Scan }>();
  const holds = (page: Page, { encoding, bytes }: Entry) =>
    readAgain(page).some((old) => old.encoding === encoding && old.bytes.equals(bytes));

  async function scan(entry: Entry, page: Page, begun: HalfScan | undefined): Promise<Scan> {
    const { bytes } = entry;
    if (bytes.length < WORTH_RECOGNISING) return scanText(textOf(entry), teamPatterns, begun);
    // This only suggests which text to compare it with.
    const key = crc32(bytes.subarray(-WORTH_RECOGNISING), bytes.length);
    const known = earlier.get(key);
    if (known && holds(known.page, entry)) return known.scan;
    const found = await scanText(textOf(entry), teamPatterns, begun);
    if (earlier.size === TEXTS_REMEMBERED) earlier.clear();
    // Unless it is copied, a hit's value keeps its whole text alive.
    if (found.hits.length + found.layers.length <= FINDINGS_REMEMBERED)
      earlier.set(key, { page: pageOf(entry, page), scan: found.hits.length > 0 ? structuredClone(found) : found });
    return found;
  }

  return async ({ page, halves }) => {
    const scans: Scans = {};
    for (const [number, entry] of read(page).entries()) {
      if (entry.tag === TAG.outline) continue;
      const found = await scan(entry, page, halves[number]);
      // What does not travel must not move the numbering, or a dry run's own output would change the bundle.
      if (isTelling(found)) scans[number] = entry.tag === TAG.unsent ? { ...found, inherited: 0 } : found;
    }
    return scans;
  };
}
