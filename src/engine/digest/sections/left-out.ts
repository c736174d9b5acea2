import { SKIP_REASONS, type SkipReason } from "../../transcript/items.ts";
import { count } from "../../wording.ts";
import type { Claimant } from "../budget.ts";
import type { DigestSource } from "../markdown.ts";
import { inline } from "../quoting.ts";
import { CLAIMS } from "./claims.ts";
import { somePaths } from "./files.ts";

const SHOWN = { rules: 8, paths: 8 };

/** The handle is not content, so the stored Digest has a word in its place. */
export const searchHint = (handle = "HANDLE"): string =>
  `The rest is in the transcript: \`overtoyou search ${handle} TEXT\` finds it, and \`--turn N\` prints a turn whole.`;

export function leftOutBlocks({ session, redactions, allowed, unscanned, purpose }: DigestSource): Claimant[] {
  const byRule = new Map<string, number>();
  for (const { rule } of redactions) byRule.set(rule, (byRule.get(rule) ?? 0) + 1);
  const rules = [...byRule].slice(0, SHOWN.rules).map(([rule, amount]) => `${amount} ${inline(rule, 60)}`);
  const skipped = (Object.keys(SKIP_REASONS) as SkipReason[]).flatMap((reason) => {
    const [one, several] = SKIP_REASONS[reason];
    return session.skipped[reason] ? count(session.skipped[reason], one, several) : [];
  });
  const lines = [
    redactions.length > 0 &&
      `- Redacted: ${count(redactions.length, "value")} (${rules.join(", ")}${byRule.size > rules.length ? ", and others" : ""}). Each has a numbered placeholder where it stood.`,
    allowed.length > 0 && `- Sent despite a finding, on the sender's word: ${somePaths(allowed, SHOWN.paths)}.`,
    unscanned.length > 0 && `- Sent without being scanned: ${somePaths(unscanned, SHOWN.paths)}.`,
    skipped.length > 0 && `- Skipped in reading the session: ${skipped.join(", ")}.`,
    session.digestOnly && "- Tool calls and their results were not sent.",
  ];
  const blocks: Claimant[] = lines.flatMap((lead) => (lead ? { lead, claims: CLAIMS.fact } : []));
  return purpose === "hand-off" ? [...blocks, { lead: searchHint(), claims: CLAIMS.pointer }] : blocks;
}
