// What was said, found, tried and checked.
import type { Claim, Claimant } from "../budget.ts";
import type { Undoing } from "../collect/attempts.ts";
import type { Check } from "../collect/checks.ts";
import type { Attempt } from "../collect/reasons.ts";
import type { Entry, Facts } from "../facts.ts";
import { label } from "../outline.ts";
import { code, fenced, inline } from "../quoting.ts";
import { CLAIMS, findingClaims, saidClaims } from "./claims.ts";
import { somePaths } from "./files.ts";

function item(entry: Entry, claims: Claim[]): Claimant {
  const text = `${entry.asked ? `“${entry.asked}” → ` : ""}${entry.text}${entry.chosen ? ` *(that option: “${entry.chosen}”)*` : ""}`;
  return { lead: `- ${label(entry)}`, text, claims };
}

export const saidBlocks = ({ said }: Facts): Claimant[] => said.map((entry) => item(entry, saidClaims(entry.weight)));

const LONG_FINDING = 400;

export function findingBlocks({ findings, inherited }: Facts): Claimant[] {
  const all = [...(inherited?.findings ?? []), ...findings];
  const longOnes = all.filter(({ text }) => text.length > LONG_FINDING).length;
  return all.map((entry) => ({ ...item(entry, findingClaims(entry.weight, longOnes)), abstracted: true }));
}

export const attemptBlocks = ({ attempts, inherited }: Facts): Claimant[] => [
  ...(inherited?.attempts ?? []).map((entry) => item(entry, CLAIMS.attempt)),
  ...attempts.map(attemptBlock),
];

const UNDONE: Record<Exclude<Undoing["by"], "command">, string> = {
  edit: "undone by editing it back",
  rewrite: "undone by rewriting the file",
  replacement: "then replaced",
  removal: "undone by removing the file",
  rejection: "the user rejected it",
  stash: "set aside with `git stash`, which stays on the sender's machine",
};

function attemptBlock({ turn, paths, intent, change, undoing, reason, checkFailed, askedIn }: Attempt): Claimant {
  const { removed, added } = change ?? {};
  const passage =
    removed && added
      ? `${code(removed, 70)} → ${code(added, 70)}`
      : added
        ? `added ${code(added, 90)}`
        : removed && `removed ${code(removed, 90)}`;
  const undone = undoing.by === "command" ? `undone with ${code(undoing.command, 80)}` : UNDONE[undoing.by];
  const said = intent ? `“${inline(intent.trim().replace(/:$/, ""))}” ` : "";
  const changed = `${undoing.by === "rejection" ? "Proposed a change to" : "Changed"} ${somePaths(paths, 3) || "files"}${passage ? ` (${passage})` : ""}`;
  return {
    lead: `- ${label({ turn })} ${said}${changed}; ${undone}${askedIn ? ` after what the user said in turn ${askedIn}` : ""}.`,
    text: reason,
    claims: reason || checkFailed ? CLAIMS.attempt : CLAIMS.minorAttempt,
  };
}

const OUTCOMES = { passed: "**passed**", failed: "**failed**", unclear: "ran, with **no clear result**," };
const SHORT_COMMAND = 200;

export const checkBlocks = ({ checks }: Facts): Claimant[] => checks.map(checkBlock);

function checkBlock({ turn, command, outcome, exitCode, named, lines, changedAfter }: Check, index: number): Claimant {
  const short = command.length <= SHORT_COMMAND && !command.includes("\n");
  const subject = short ? code(command) : index === 0 ? "The command below" : "the command below";
  const result = outcome === "passed" && !named ? "**ran without an error**" : OUTCOMES[outcome];
  const exit = exitCode && outcome === "failed" ? ` with exit code ${exitCode}` : "";
  const after = changedAfter
    ? `**Files changed after it**${changedAfter.length > 0 ? `: ${somePaths(changedAfter, 4)}` : ""}.`
    : index === 0 && "No file changed after it.";
  const shown = [...(short ? [] : [`$ ${command}`]), ...(index === 0 || outcome === "failed" ? lines : [])];
  return {
    lead: `${index === 0 ? "" : "- Before it, "}${subject} ${result}${exit} in turn ${turn}.${after ? ` ${after}` : ""}`,
    text: shown.length > 0 ? fenced(shown) : undefined,
    claims: index === 0 ? CLAIMS.lastCheck : CLAIMS.otherCheck,
  };
}
