// Fits sections into a number of bytes. Each block makes claims, and the most urgent claims are met first.
import { type Block, isItem, type Section, writeBlock } from "./outline.ts";
import { bytes } from "./quoting.ts";

/** How urgently a block wants how many bytes of its text. From `ESSENTIAL` up, it takes less rather than nothing. */
export type Claim = readonly [urgency: number, room: number];
export const ESSENTIAL = 100;

export interface Claimant extends Block {
  claims: Claim[];
}

export interface Part extends Section<Claimant> {
  /** How much of the budget it may take before every other section has had its turn. */
  share?: number | undefined;
  /** How many of its blocks were left out before this fitting. */
  alreadyCut?: number;
}

/** Claims below this wait until no section is held back by its share. */
const SPARE = 30;
const LEAST_ROOM = 40;

const cutNotice = (amount: number, searchable: boolean): string =>
  `*${amount} more left out for length${searchable ? "; `search` finds them" : ""}.*`;

/** The number in a notice of ours, and 0 for any other line. */
export const cutCount = (line: string): number => Number(/^\*(\d{1,6}) more left out for length/.exec(line)?.[1] ?? 0);

export function fit(opening: string, parts: Part[], budget: number, searchable: boolean): string {
  const written = new Map<Claimant, { text: string; room: number }>();
  const spent = new Map<Part, number>();
  let left = budget - bytes(opening) - 1;

  function grant(part: Part, block: Claimant, room: number, share: number): boolean {
    const earlier = written.get(block);
    const size = bytes(block.text ?? "");
    if (earlier && earlier.room >= Math.min(room, 2 * size)) return true;
    // Writing a block is the costly part, so one that plainly has no room is not written.
    const least = (Math.min(room, size) - (earlier?.room ?? 0)) / 2 + (earlier ? 0 : block.lead.length);
    if (least > Math.min(left, share * budget - (spent.get(part) ?? 0))) return false;
    const text = writeBlock(block, room);
    const cost = bytes(text) - (earlier ? bytes(earlier.text) : -2) + (spent.has(part) ? 0 : overhead(part));
    const total = (spent.get(part) ?? 0) + cost;
    if (cost > left || total > share * budget) return false;
    written.set(block, { text, room });
    spent.set(part, total);
    left -= cost;
    return true;
  }

  // Among equals, a section keeps its start and its end.
  const claims = parts
    .flatMap((part) =>
      part.blocks.flatMap((block, index) =>
        block.claims.map(([urgency, room]) => {
          return { part, block, urgency, room, depth: Math.min(index, part.blocks.length - 1 - index) };
        }),
      ),
    )
    .sort((a, b) => b.urgency - a.urgency || a.depth - b.depth);

  for (const { part, block, urgency, room } of claims) {
    if (urgency >= ESSENTIAL) {
      let asked = Math.min(room, budget / 12);
      while (!grant(part, block, asked, 1) && asked > LEAST_ROOM) asked /= 2;
    } else if (urgency >= SPARE) grant(part, block, room, part.share ?? 1);
  }
  for (const { part, block, room } of claims) if (left > LEAST_ROOM) grant(part, block, room, 1);

  const sections = parts.flatMap(({ heading, blocks, alreadyCut = 0 }) => {
    const kept = blocks.filter((block) => written.has(block));
    if (kept.length === 0) return [];
    const body = kept.map((block, index) => {
      const follows = kept[index - 1];
      return `${follows && isItem(follows) && isItem(block) ? "\n" : "\n\n"}${written.get(block)?.text}`;
    });
    const cut = alreadyCut + blocks.length - kept.length;
    return `\n\n## ${heading}${body.join("")}${cut > 0 ? `\n\n${cutNotice(cut, searchable)}` : ""}`;
  });
  return withinBytes(`${opening}${sections.join("")}\n`, budget);
}

/** The heading, and room for a notice in case one is needed. */
function overhead({ heading, blocks, alreadyCut = 0 }: Part): number {
  const all = blocks.length + alreadyCut;
  return bytes(`\n\n## ${heading}${all > 1 ? `\n\n${cutNotice(all, true)}` : ""}`);
}

/** Whole lines only. It cuts when the budget cannot hold even the opening. */
export function withinBytes(text: string, budget: number): string {
  const whole = Buffer.from(text);
  if (whole.length <= budget) return text;
  return budget < 1 ? "" : whole.subarray(0, whole.lastIndexOf("\n", budget - 1) + 1).toString();
}
