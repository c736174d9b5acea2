import { type GlobMatcher, matchGlobs } from "../artifacts/globs.ts";
import { type Inspection, masked } from "../artifacts/inspection.ts";
import type { Staging } from "../bundle/staging.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { Redactor } from "../redact/redactor.ts";
import { count, someOf } from "../wording.ts";
import { ChangeList } from "./changes.ts";
import { type Diff, diffCommits, diffIndex, mailHeader, PATCH, pathsOf, RENAMES } from "./diff.ts";
import { namesPath } from "./disk.ts";
import type { Commit } from "./history.ts";
import { inspectPatches, type Patch } from "./inspect-patches.ts";
import type { Mentions } from "./mentions.ts";
import { type GitState, shortId } from "./state.ts";
import type { Status } from "./status.ts";
import { type Choice, stageUncommitted, WITHHELD, type Withheld } from "./uncommitted.ts";
import type { Workbench } from "./workbench.ts";

export interface SendOptions {
  /** Globs from the repository's root. */
  include: string[];
  exclude: string[];
  /** Files to let through after a false alarm. */
  allow: string[];
}

/** The sender's work, as git and the session describe it. */
export interface Work {
  bench: Workbench;
  /** Oldest first. */
  commits: Commit[];
  status: Status;
  mentions: Mentions;
}

export type Outcome = Inspection & { changes: GitState["changes"] };

/** Makes the patches, inspects them and stages them. */
export async function sendCode(
  work: Work,
  options: SendOptions,
  redactor: Redactor,
  staging: Staging,
  context: Context,
): Promise<Outcome> {
  const { bench, commits, status } = work;
  if (commits.length > context.limits.codeCommits) {
    throw new Failure("past-limit", `More than ${count(context.limits.codeCommits, "commit")} are on no remote.`, {
      remedy: "Push them, or run `git fetch` if they are pushed, or go on with --no-code.",
    });
  }
  const [included, excluded] = await Promise.all([matchGlobs(options.include), matchGlobs(options.exclude)]);
  const named = status.untracked.length > 0 ? work.mentions.paths() : new Set<string>();
  const [committed, uncommitted] = await Promise.all([
    committedDiffs(work, options.exclude.length > 0 ? excluded : undefined, context),
    uncommittedDiff(work, { named, included, excluded }, context),
  ]);

  const patches = patchesFrom(commits, committed.sent, uncommitted.diff);
  const isAllowed = namesPath(options.allow, bench.repository, context);
  const inspection = await inspectPatches(bench, patches, isAllowed, redactor, context);
  for (const { member, commit, patch } of patches) {
    await staging.add(member, commit ? [Buffer.from(mailHeader(commit)), patch] : [patch]);
  }
  const changed = [...pathsOf(committed.all), ...status.dirty.map(({ path }) => path), ...status.untracked];
  const notices = [...noticesOf(uncommitted.withheld), ...(await idleGlobs(options, changed))];
  for (const notice of notices) inspection.notices.push(await masked(notice, redactor));

  const list = new ChangeList();
  for (const { files } of committed.all) list.addDiff(files, false);
  list.addDiff(uncommitted.diff?.files ?? [], true);
  await list.addStatus(bench.repository, status, uncommitted.sent);
  return { ...inspection, changes: list.list((path) => !excluded(path) && !uncommitted.withheld.has(path)) };
}

/** Git leaves the excluded paths out itself, so that a rename with one such end becomes an addition or a removal. */
async function committedDiffs({ bench, commits }: Work, excluded: GlobMatcher | undefined, context: Context) {
  const all = await diffCommits(bench, commits, excluded ? [RENAMES] : PATCH, [], context);
  if (!excluded) return { all, sent: all };
  const skipped = new Set(pathsOf(all).flatMap((path) => excluded(path) ?? []));
  return { all, sent: await diffCommits(bench, commits, PATCH, [...skipped], context) };
}

async function uncommittedDiff({ bench, status }: Work, choice: Choice, context: Context) {
  const { sent, withheld } = await stageUncommitted(bench, status, choice, context);
  const diff =
    sent.size > 0 ? await diffIndex(bench, await bench.treeOf(bench.repository.head), PATCH, context) : undefined;
  return { sent, withheld, diff };
}

/** Their names sort in the order that they apply in. A commit that changes nothing has none: `git am` would stop at it. */
function patchesFrom(commits: Commit[], diffs: Diff[], uncommitted: Diff | undefined): Patch[] {
  const patches: Patch[] = commits.flatMap((commit, index) => {
    const diff = diffs[index];
    return diff
      ? { ...diff, commit, member: `code/${String(index + 1).padStart(4, "0")}-${shortId(commit.id)}.patch` }
      : [];
  });
  if (uncommitted) patches.push({ ...uncommitted, member: "code/uncommitted.patch" });
  return patches.filter(({ files }) => files.length > 0);
}

/** A mistyped glob would otherwise pass for one that did its work. */
async function idleGlobs(options: SendOptions, changed: string[]): Promise<string[]> {
  const notices: string[] = [];
  for (const flag of ["include", "exclude"] as const) {
    for (const glob of options[flag]) {
      if (changed.some(await matchGlobs([glob]))) continue;
      notices.push(
        `--${flag} ${glob} matches no changed file. Globs start at the repository's root and never reach ignored files.`,
      );
    }
  }
  return notices;
}

function noticesOf(withheld: Withheld): string[] {
  return Object.entries(WITHHELD).flatMap(([reason, explanation]) => {
    const paths = [...withheld].filter(([, why]) => why === reason).map(([path]) => path);
    return paths.length > 0 ? `Not sent as code: ${someOf(paths)} (${explanation}).` : [];
  });
}
