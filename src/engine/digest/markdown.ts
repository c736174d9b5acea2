import type { GitState } from "../code/state.ts";
import type { Redaction } from "../redact/redactor.ts";
import type { SessionInfo } from "../transcript/items.ts";
import { count, oneLine } from "../wording.ts";
import { type Claimant, fit, type Part } from "./budget.ts";
import type { Facts } from "./facts.ts";
import { type FrontMatter, writeFrontMatter } from "./front-matter.ts";
import { HEADINGS, label } from "./outline.ts";
import { code, inline } from "./quoting.ts";
import { CLAIMS, SHARES } from "./sections/claims.ts";
import { fileBlocks } from "./sections/files.ts";
import { attemptBlocks, checkBlocks, findingBlocks, saidBlocks } from "./sections/history.ts";
import { leftOutBlocks } from "./sections/left-out.ts";
import { standingBlocks } from "./sections/standing.ts";

export interface DigestSource {
  facts: Facts;
  session: SessionInfo;
  git?: GitState | undefined;
  note?: string | undefined;
  /** Shown beside a checkpoint's notes, such as their age. */
  noteLabel?: string | undefined;
  artifacts: string[];
  redactions: Redaction[];
  allowed: string[];
  unscanned: string[];
  purpose: "hand-off" | "checkpoint";
  /** More keys for the front matter. They count against the budget. */
  frontMatter?: FrontMatter | undefined;
}

const FORMAT = 1;
const NAME_LENGTH = 100;

/** A pure function of its arguments, never longer than `budgetBytes`. All text must be redacted already. */
export function renderDigest(source: DigestSource, budgetBytes: number): string {
  const { facts, git, artifacts, purpose } = source;
  const isHandOff = purpose === "hand-off";
  const changed = [...(git?.changes ?? []), ...facts.files.filter(({ edits }) => edits > 0)].map(({ path }) => path);
  const parts: Part[] = [
    { heading: isHandOff ? HEADINGS.note : HEADINGS.ownNotes, blocks: noteBlocks(source) },
    { heading: HEADINGS.goal, blocks: goalBlocks(facts) },
    { heading: HEADINGS.standing, blocks: standingBlocks(facts, changed) },
    { heading: HEADINGS.said, blocks: saidBlocks(facts), alreadyCut: facts.saidForgotten },
    { heading: HEADINGS.findings, blocks: findingBlocks(facts) },
    { heading: HEADINGS.attempts, blocks: attemptBlocks(facts) },
    { heading: HEADINGS.checks, blocks: checkBlocks(facts) },
    { heading: HEADINGS.files, blocks: fileBlocks(facts, git, artifacts, isHandOff) },
    { heading: HEADINGS.leftOut, blocks: leftOutBlocks(source) },
  ];
  const shared = parts.map((part) => ({ ...part, share: SHARES[part.heading] }));
  return fit(opening(source), shared, budgetBytes, isHandOff);
}

function opening({ session, git, frontMatter }: DigestSource): string {
  const { host, turns } = session;
  const title = oneLine(session.title, NAME_LENGTH) || "Untitled session";
  const branch = oneLine((git ? git.branch : session.branch) ?? "", NAME_LENGTH) || undefined;
  const [started, ended] = [session.startedAt, session.endedAt].map(utc);
  const fields = { format: FORMAT, title, host, started, ended, turns, branch, commit: git?.head, ...frontMatter };
  const commit = git && (git.head ? `at ${code(git.head.slice(0, 7))}` : "before the first commit");
  const place = [branch ? `on ${code(branch)}` : git && "on a detached head", commit].filter(Boolean).join(" ");
  const byline = [`${count(turns, "turn")} with ${inline(host, NAME_LENGTH)}`, period(started, ended), place];
  return `${writeFrontMatter(fields)}\n# ${inline(title)}\n\n${byline.filter(Boolean).join(" · ")}`;
}

/** A time with no zone would be read in this machine's, so it is taken as UTC. */
function utc(time: string | undefined): string | undefined {
  if (!time || !/^\d{4}-\d\d-\d\dT/.test(time)) return undefined;
  const date = new Date(/(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`);
  return Number.isNaN(date.getTime()) ? undefined : `${date.toISOString().slice(0, 19)}Z`;
}

function period(started: string | undefined, ended = started): string | undefined {
  if (!ended) return undefined;
  const [from = "", to = ""] = [started ?? ended, ended].map((time) => time.slice(0, 16).replace("T", " "));
  if (from === to) return `${to} UTC`;
  return `${from} to ${to.startsWith(from.slice(0, 10)) ? to.slice(11) : to} UTC`;
}

function noteBlocks({ note, noteLabel, purpose }: DigestSource): Claimant[] {
  if (!note?.trim()) return [];
  const whose = purpose === "hand-off" ? "Their claim, not checked against the session" : "In its own words";
  return [
    { lead: `*${whose}${noteLabel ? `, ${inline(noteLabel, NAME_LENGTH)}` : ""}:*`, text: note, claims: CLAIMS.note },
  ];
}

function goalBlocks({ goal, inherited }: Facts): Claimant[] {
  if (!goal) return [];
  const blocks: Claimant[] = [{ lead: label(goal), text: goal.text, claims: CLAIMS.goal }];
  if (!inherited) return blocks;
  const origin = `${inline(inherited.sender)}${inherited.handle ? ` (${code(inherited.handle)})` : ""}`;
  const lead = `This session picked up a hand-off from ${origin}. An entry with a name comes from that person's session.`;
  return [...blocks, { lead, claims: CLAIMS.fact }];
}
