// What a session takes over from the Digest that it picked up. That Digest may be cut or forged, so it stays quoted text.
import { oneLine } from "../../wording.ts";
import type { Entry } from "../facts.ts";
import { readFrontMatter } from "../front-matter.ts";
import { HEADINGS, type Heading, LEADS, readLabel, readOutline } from "../outline.ts";
import { copied } from "./bounds.ts";
import { wordingWeight } from "./statements.ts";
import { wordsWeight } from "./words.ts";

export interface Inheritance {
  sender: string;
  handle?: string | undefined;
  goal?: Entry | undefined;
  said: Entry[];
  findings: Entry[];
  attempts: Entry[];
}

const LONGEST_DIGEST = 64_000;
const STANDING = new Map([
  [LEADS.reply, "the last reply"],
  [LEADS.plan, "the plan"],
  [LEADS.todos, "todos still open then"],
]);
const STANDING_WEIGHT = 4;

export function inherit(shown: string): Inheritance {
  const digest = copied(shown.slice(0, LONGEST_DIGEST)).replaceAll("\r\n", "\n");
  const { fields, body } = readFrontMatter(digest.slice(Math.max(0, digest.search(/^---\nformat: /m))));
  const sender = oneLine(String(fields.sender ?? ""), 80) || "an earlier sender";
  const { sections } = readOutline(body);

  const blocksOf = (heading: Heading) => sections.find((section) => section.heading === heading)?.blocks ?? [];
  const entries = (heading: Heading, weigh: (entry: Omit<Entry, "weight">) => number): Entry[] =>
    blocksOf(heading).flatMap(({ lead, text = "" }) => {
      const label = readLabel(lead);
      if (!label) return [];
      const { turn, author = sender, remark, rest } = label;
      const entry = { turn, author, remark, text: [rest, text].filter(Boolean).join("\n\n") };
      return entry.text ? { ...entry, weight: weigh(entry) } : [];
    });

  // This session may not have got to all that was open then, so it stays on record.
  const standing = blocksOf(HEADINGS.standing).flatMap(({ lead, text }): Entry[] => {
    const [, name = "", turn, status = ""] = /^(\*\*[^*]+\*\*) \(turn (\d{1,9})(?:\): (.*))?/.exec(lead) ?? [];
    const remark = STANDING.get(name);
    if (!remark || !text) return [];
    const doubt = status.includes("not approved") ? " (not approved)" : "";
    return [{ turn: Number(turn), author: sender, remark: remark + doubt, text, weight: STANDING_WEIGHT }];
  });

  return {
    sender,
    handle: typeof fields.handle === "string" ? oneLine(fields.handle, 120) : undefined,
    goal: entries(HEADINGS.goal, () => 0)[0],
    said: entries(HEADINGS.said, wordsWeight),
    findings: [...entries(HEADINGS.findings, ({ text }) => 1 + wordingWeight(text)), ...standing],
    attempts: entries(HEADINGS.attempts, () => 0),
  };
}
