import type { GitState } from "../../code/state.ts";
import { count } from "../../wording.ts";
import type { Claimant } from "../budget.ts";
import type { Facts } from "../facts.ts";
import { code, inline } from "../quoting.ts";
import { CLAIMS } from "./claims.ts";

const SHOWN = { changes: 80, commits: 30, edited: 20, first: 5, artifacts: 20 };
const OFTEN = 3;

export function somePaths(paths: string[], most: number): string {
  const shown = paths.slice(0, most).map((path) => code(path, 200));
  return shown.join(", ") + (paths.length > most ? ` and ${count(paths.length - most, "other")}` : "");
}

export function fileBlocks(facts: Facts, git: GitState | undefined, artifacts: string[], travels: boolean): Claimant[] {
  const blocks: Claimant[] = [];
  const edited = facts.files
    .filter(({ edits }) => edits > 0)
    .sort((a, b) => b.edits - a.edits)
    .map(({ path }) => path);
  if (git) blocks.push(...changeBlocks(git, edited, travels));
  else if (edited.length > 0) {
    const lead = `**Edited**, going by the session's tool calls, since git was not there to ask: ${somePaths(edited, SHOWN.edited)}.`;
    blocks.push({ lead, claims: CLAIMS.fact });
  }
  if (git && git.commits.length > 0) {
    const commits = git.commits
      .slice(-SHOWN.commits)
      .map(({ id, subject }) => `- ${code(id.slice(0, 7))} ${inline(subject, 120)}`);
    const lead = `**${count(git.commits.length, "commit")}**${git.base ? ` after ${code(git.base.slice(0, 7))}` : ""}`;
    blocks.push({ lead, text: commits.join("\n"), claims: CLAIMS.minor });
  }
  const first = readFirst(facts);
  if (git ? first.length > 0 : first.some((path) => !edited.slice(0, SHOWN.first).includes(path))) {
    blocks.push({ lead: `**Read first:** ${somePaths(first, SHOWN.first)}.`, claims: CLAIMS.file });
  }
  if (artifacts.length > 0)
    blocks.push({ lead: `**Artifacts:** ${somePaths(artifacts, SHOWN.artifacts)}.`, claims: CLAIMS.fact });
  return blocks;
}

function changeBlocks({ changes }: GitState, edited: string[], travels: boolean): Claimant[] {
  if (changes.length === 0) {
    return edited.length > 0 ? [{ lead: "Git shows no uncommitted or unpushed change.", claims: CLAIMS.fact }] : [];
  }
  const uncommitted = changes.filter((change) => change.uncommitted).length;
  const sent = changes.filter((change) => change.sent).length;
  const state =
    uncommitted === 0
      ? "all committed"
      : uncommitted === changes.length
        ? "none committed"
        : `${uncommitted} not committed`;
  const delivery =
    sent > 0
      ? " `pick-up --apply` brings the changes into your checkout."
      : " **No code was sent**, so your checkout may lack this work.";
  const own = new Set(edited);
  const items = changes.map(({ path, status, from, ...change }, index): Claimant => {
    const notes = [
      from ? `renamed from ${code(from)}` : status,
      change.uncommitted && uncommitted < changes.length && "not committed",
      travels && sent > 0 && !change.sent && "**not sent**",
    ];
    const claims = own.has(path) || index < SHOWN.edited ? CLAIMS.file : index < SHOWN.changes ? CLAIMS.manyFiles : [];
    return { lead: `- ${code(path)} ${notes.filter(Boolean).join(", ")}`, claims };
  });
  const summary = `Git shows ${count(changes.length, "changed file")}, ${state}.${travels ? delivery : ""}`;
  return [{ lead: summary, claims: CLAIMS.fact }, ...items];
}

/** The files that the end of the session speaks of, then those that it worked on most. */
function readFirst({ files, closing, checks, todos }: Facts): string[] {
  const ending = [
    ...closing.map(({ text }) => text),
    ...checks.flatMap(({ outcome, lines }) => (outcome === "failed" ? lines : [])),
    ...(todos?.items.map(({ text }) => text) ?? []),
  ].join("\n");
  return files
    .map(({ path, reads, edits }) => {
      const name = path.slice(path.lastIndexOf("/") + 1);
      const named = ending.includes(path) || (name.includes(".") && ending.includes(name));
      return {
        path,
        weight:
          (named && reads + edits > 0 ? 10 : 0) +
          3 * Math.min(edits, 5) +
          (reads >= OFTEN ? Math.min(reads, 5) / 2 : 0),
      };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, SHOWN.first)
    .map(({ path }) => path);
}
