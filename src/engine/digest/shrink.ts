// A finished Digest in a smaller budget. It needs no transcript, which may be huge or may lack the tool calls.
import { inert } from "../wording.ts";
import { type Claim, cutCount, fit } from "./budget.ts";
import { wordingWeight } from "./collect/statements.ts";
import { wordsWeight } from "./collect/words.ts";
import { type Block, HEADINGS, isItem, LEADS, readLabel, readOutline } from "./outline.ts";
import { CLAIMS, findingClaims, SHARES, saidClaims } from "./sections/claims.ts";

export function shrink(digest: string, budgetBytes: number, searchable = true): string {
  const { opening, sections } = readOutline(inert(digest));
  const parts = sections.map(({ heading, blocks }) => ({
    heading,
    share: SHARES[heading],
    alreadyCut: blocks.reduce((sum, { lead }) => sum + cutCount(lead), 0),
    blocks: blocks
      .filter(({ lead }) => cutCount(lead) === 0)
      .map(withTextApart)
      .map((block, index) => ({ ...block, claims: claimsOf(heading, block, index) })),
  }));
  return fit(opening, parts, budgetBytes, searchable);
}

/** A short entry stands on its label's line. Apart from it, it can be cut. */
function withTextApart(block: Block): Block {
  const rest = block.text === undefined && readLabel(block.lead)?.rest;
  return rest ? { lead: block.lead.slice(0, -rest.length).trimEnd(), text: rest } : block;
}

function claimsOf(heading: string, block: Block, index: number): Claim[] {
  const { lead, text = "" } = block;
  switch (heading) {
    case HEADINGS.note:
    case HEADINGS.ownNotes:
      return CLAIMS.note;
    case HEADINGS.goal:
      return index === 0 ? CLAIMS.goal : CLAIMS.fact;
    case HEADINGS.standing:
      if (lead.startsWith(LEADS.next)) return CLAIMS.next;
      if (lead.startsWith(LEADS.reply)) return CLAIMS.lastReply;
      return lead.startsWith(LEADS.plan) ? CLAIMS.livePlan : CLAIMS.open;
    case HEADINGS.said:
      return saidClaims(wordsWeight({ text, remark: readLabel(lead)?.remark }));
    case HEADINGS.findings:
      return findingClaims(1 + wordingWeight(text) + Math.min(2, text.length / 200));
    case HEADINGS.attempts:
      return CLAIMS.attempt;
    case HEADINGS.checks:
      return index === 0 ? CLAIMS.lastCheck : CLAIMS.otherCheck;
    case HEADINGS.files:
      return isItem(block) ? CLAIMS.file : text ? CLAIMS.minor : CLAIMS.fact;
    case HEADINGS.leftOut:
      return isItem(block) ? CLAIMS.fact : CLAIMS.pointer;
    default:
      return CLAIMS.minor;
  }
}
