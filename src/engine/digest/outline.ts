// The shape of a Digest, written and read. Only our own words begin a line: a session's stand after a label or a `>`.
import { oneLine } from "../wording.ts";
import { abstract } from "./abstract.ts";
import type { Entry } from "./facts.ts";
import { inline, quoted } from "./quoting.ts";

export const HEADINGS = {
  note: "The sender's note",
  ownNotes: "The agent's notes",
  goal: "Goal",
  standing: "Where it stands",
  said: "What the user said",
  findings: "Findings and decisions",
  attempts: "Tried and undone",
  checks: "Last check",
  files: "Files",
  leftOut: "Not in this Digest",
} as const;
export type Heading = (typeof HEADINGS)[keyof typeof HEADINGS];

export const LEADS = { next: "**Next:**", reply: "**Last reply**", plan: "**Plan**", todos: "**Open todos**" };

export interface Block {
  /** One line of Markdown, ours or already made safe. It begins with `- ` in a list. */
  lead: string;
  /** A session's text, as it was. */
  text?: string | undefined;
  /** Set when a long text should be cut to how it opens and why, and not to its start and its end. */
  abstracted?: boolean;
}

export interface Section<Kind extends Block = Block> {
  heading: string;
  blocks: Kind[];
}

export const isItem = ({ lead }: Block): boolean => lead.startsWith("- ");

const plain = (name: string) => oneLine(name.replace(/[,:*`<>[\]\\]/g, " "), 80);

/** "**Turn 3:**", "**alice, turn 3, interrupting:**". */
export function label({ turn, author, remark }: Pick<Entry, "turn" | "author" | "remark">): string {
  return `**${author ? `${plain(author)}, turn` : "Turn"} ${turn}${remark ? `, ${plain(remark)}` : ""}:**`;
}

export function readLabel(lead: string): (Pick<Entry, "turn" | "author" | "remark"> & { rest: string }) | undefined {
  const match = /^(?:- )?\*\*(?:Turn|([^,*]+), turn) (\d{1,9})(?:, ([^,*]+))?:\*\* ?/.exec(lead);
  if (!match) return undefined;
  return { author: match[1], turn: Number(match[2]), remark: match[3], rest: lead.slice(match[0].length) };
}

/** A block with about `room` bytes of its text. */
export function writeBlock(block: Block, room: number): string {
  const { lead, text, abstracted } = block;
  const lines = text ? quoted(abstracted ? abstract(text, room) : text, room) : [];
  if (lines.length === 0) return lead;
  if (isItem(block) && lines.length === 1 && lead.endsWith(":**")) return `${lead} ${inline(lines.join())}`;
  const indent = isItem(block) ? "  " : "";
  return [lead, ...lines.map((line) => `${indent}> ${line}`.trimEnd())].join("\n");
}

export function readOutline(body: string): { opening: string; sections: Section[] } {
  const [opening = "", ...parts] = body.split(/^## /m);
  const sections = parts.map((part) => {
    const [heading = "", ...lines] = part.split(/\r?\n/);
    const blocks: Block[] = [];
    for (const line of lines) {
      const quote = /^ {0,2}> ?/.exec(line);
      const block = blocks.at(-1);
      if (quote && block)
        block.text = `${block.text === undefined ? "" : `${block.text}\n`}${line.slice(quote[0].length)}`;
      else if (line.trim()) blocks.push({ lead: line });
    }
    return { heading: heading.trim(), blocks };
  });
  return { opening: opening.trim(), sections };
}
