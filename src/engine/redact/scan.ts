import { beginScan, detect, type HalfScan, type Scan, type TeamPattern, withLineFeeds } from "./detector.ts";
import { lastNumberIn, withBlankPlaceholders } from "./placeholders.ts";
import { openLeads, secondOpinion } from "./secretlint.ts";

const asScanned = (original: string) => withBlankPlaceholders(withLineFeeds(original));

export const halfScanText = (original: string): HalfScan => beginScan(asScanned(original));

/** All that a text gives away by itself. It depends on nothing that was learned, so any thread can do it. */
export async function scanText(
  original: string,
  teamPatterns: readonly TeamPattern[],
  begun?: HalfScan,
): Promise<Scan> {
  const text = asScanned(original);
  const { hits, layers, leads } = detect(text, teamPatterns, begun);
  const open = leads.length > 0 ? openLeads(text, leads, hits) : [];
  return {
    hits: open.length > 0 ? hits.concat(await secondOpinion(text, open)) : hits,
    layers,
    inherited: text === original ? 0 : lastNumberIn(original),
  };
}
