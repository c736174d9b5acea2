import { detect, type Scan, type TeamPattern } from "./detector.ts";
import { lastNumberIn, withBlankPlaceholders } from "./placeholders.ts";
import { openLeads, secondOpinion } from "./secretlint.ts";

/** All that a text gives away by itself. It depends on nothing that was learned, so any thread can do it. */
export async function scanText(original: string, teamPatterns: readonly TeamPattern[]): Promise<Scan> {
  // Old files and progress output end their lines with a carriage return alone.
  const text = withBlankPlaceholders(original.includes("\r") ? original.replace(/\r(?!\n)/g, "\n") : original);
  const { hits, layers, leads } = detect(text, teamPatterns);
  const open = leads.length > 0 ? openLeads(text, leads, hits) : [];
  return {
    hits: open.length > 0 ? hits.concat(await secondOpinion(text, open)) : hits,
    layers,
    inherited: text === original ? 0 : lastNumberIn(original),
  };
}
