import { detect, type Scan, type TeamPattern, withLineFeeds } from "./detector.ts";
import { lastNumberIn, withBlankPlaceholders } from "./placeholders.ts";
import { openLeads, secondOpinion } from "./secretlint.ts";

/** All that a text gives away by itself. It depends on nothing that was learned, so any thread can do it. */
export async function scanText(original: string, teamPatterns: readonly TeamPattern[]): Promise<Scan> {
  const text = withBlankPlaceholders(withLineFeeds(original));
  const { hits, layers, leads } = detect(text, teamPatterns);
  const open = leads.length > 0 ? openLeads(text, leads, hits) : [];
  return {
    hits: open.length > 0 ? hits.concat(await secondOpinion(text, open)) : hits,
    layers,
    inherited: text === original ? 0 : lastNumberIn(original),
  };
}
