import { matchGlobs } from "../artifacts/globs.ts";
import { emptyInspection, type Inspection, masked } from "../artifacts/inspection.ts";
import { realPathOf } from "../artifacts/walk.ts";
import type { Staging } from "../bundle/staging.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { Redactor } from "../redact/redactor.ts";
import type { Event } from "../transcript/events.ts";
import { count } from "../wording.ts";
import { ChangeList } from "./changes.ts";
import { type Diff, diffCommits, diffIndex, mailHeader, PATCH, RENAMES } from "./diff.ts";
import { namesPath, someOf } from "./disk.ts";
import { GitFailure } from "./git.ts";
import { type Commit, commitsToSend, firstCommit, unpushedCommits } from "./history.ts";
import { inspectPatches, type Patch } from "./inspect-patches.ts";
import { Mentions } from "./mentions.ts";
import { openRepository, type Repository, remoteAddress } from "./repository.ts";
import { type GitState, shortId } from "./state.ts";
import { readStatus, type Status } from "./status.ts";
import { dirtySubmodules, stageUncommitted, WITHHELD, type Withheld } from "./uncommitted.ts";
import { Workbench } from "./workbench.ts";

export interface CaptureOptions {
  /** The session's working directory, which its transcript writes as `<project>`. */
  folder: string;
  /** False only describes the repository. */
  send: boolean;
  include: string[];
  exclude: string[];
  allow: string[];
}

export interface Capture {
  /** Takes each event with portable paths, before it is redacted. */
  observe(event: Event): void;
  /** Stages the patches. Returns every refusal rather than throwing. */
  finish(redactor: Redactor, staging: Staging): Promise<Inspection & { state: GitState }>;
}

/** What git can say while the session is still being read. */
interface Survey {
  status: Status;
  unpushed: Commit[];
  first: string | undefined;
}

interface Work extends Survey {
  bench: Workbench;
  commits: Commit[];
  named: () => Set<string>;
}

export async function beginCapture(options: CaptureOptions, context: Context): Promise<Capture | undefined> {
  const repository = await openRepository(options.folder, context).catch((error) => {
    // A repository that git will not open stops only those who asked for its code.
    if (options.send || !(error instanceof Failure)) throw withWayOut(error);
  });
  if (!repository) return undefined;
  const surveyed = survey(repository, options, context);
  // Its failure belongs to `finish`, which may never be called.
  surveyed.catch(() => {});
  const { folder } = options;
  const mentions = new Mentions({
    repository: repository.root,
    project: realPathOf(folder) ?? folder,
    home: context.home,
  });
  let sessionStart = Number.POSITIVE_INFINITY;

  async function finish(redactor: Redactor, staging: Staging, repository: Repository) {
    const found = await surveyed;
    const commits = commitsToSend(found.unpushed, repository, sessionStart);
    const work = {
      ...found,
      commits,
      bench: new Workbench(repository, staging.folder, context),
      named: () => mentions.paths(),
    };
    const { changes, ...inspection } = options.send
      ? await send(work, options, redactor, staging, context)
      : await describe(work, context);
    return { ...inspection, state: await redactedState(work, changes, redactor) };
  }

  return {
    observe(event) {
      if (sessionStart === Number.POSITIVE_INFINITY && event.at) sessionStart = Date.parse(event.at) || sessionStart;
      if (options.send) mentions.observe(event);
    },
    finish: (redactor, staging) =>
      finish(redactor, staging, repository).catch((error) => {
        throw options.send ? withWayOut(error) : error;
      }),
  };
}

function withWayOut(error: unknown): unknown {
  if (!(error instanceof GitFailure)) return error;
  return new Failure("git-failed", error.message, { remedy: "Mend the repository, or go on with --no-code." });
}

async function survey(repository: Repository, { send }: CaptureOptions, context: Context): Promise<Survey> {
  const [status, unpushed, first, submodules] = await Promise.all([
    readStatus(repository),
    unpushedCommits(repository, context),
    firstCommit(repository),
    send ? dirtySubmodules(repository, context) : [],
  ]);
  status.dirty.push(...submodules.filter(({ path }) => !status.dirty.some((entry) => entry.path === path)));
  return { status, unpushed, first };
}

type Outcome = Inspection & { changes: GitState["changes"] };

async function describe({ bench, commits, status }: Work, context: Context): Promise<Outcome> {
  const list = new ChangeList();
  for (const { files } of await diffCommits(bench, commits, [RENAMES], [], context)) list.addDiff(files, false);
  list.addStatus(status, new Set());
  return { ...emptyInspection(), changes: list.list(() => false) };
}

async function send(
  work: Work,
  options: CaptureOptions,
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

  async function committedDiffs(): Promise<{ listed: Diff[]; sent: Diff[] }> {
    const everything = await diffCommits(bench, commits, options.exclude.length > 0 ? [RENAMES] : PATCH, [], context);
    if (options.exclude.length === 0) return { listed: everything, sent: everything };
    const paths = everything.flatMap(({ files }) => files.flatMap(({ path, from }) => [from ?? path, path]));
    const skipped = new Set(paths.flatMap((path) => excluded(path) ?? []));
    return { listed: everything, sent: await diffCommits(bench, commits, PATCH, [...skipped], context) };
  }
  async function uncommittedDiff() {
    const named = status.untracked.length > 0 ? work.named() : new Set<string>();
    const staged = await stageUncommitted(bench, status, { named, included, excluded }, context);
    const diff =
      staged.sent.size > 0
        ? await diffIndex(bench, await bench.treeOf(bench.repository.head), PATCH, context)
        : undefined;
    return { ...staged, diff };
  }
  const [committed, uncommitted] = await Promise.all([committedDiffs(), uncommittedDiff()]);

  const patches: Patch[] = commits.flatMap((commit, index) => {
    const diff = committed.sent[index];
    const member = `code/${String(index + 1).padStart(4, "0")}-${shortId(commit.id)}.patch`;
    return diff?.files.length ? { ...diff, member, commit } : [];
  });
  if (uncommitted.diff?.files.length) patches.push({ ...uncommitted.diff, member: "code/uncommitted.patch" });
  const isAllowed = namesPath(options.allow, bench.repository, context);
  const inspection = await inspectPatches(bench, patches, isAllowed, redactor, context);
  for (const { member, commit, patch } of patches)
    await staging.add(member, [Buffer.from(commit ? mailHeader(commit) : ""), patch]);
  for (const notice of notices(uncommitted.withheld)) inspection.notices.push(await masked(notice, redactor));

  const list = new ChangeList();
  for (const { files } of committed.listed) list.addDiff(files, false);
  list.addDiff(uncommitted.diff?.files ?? [], true);
  list.addStatus(status, uncommitted.sent);
  return { ...inspection, changes: list.list((path) => !excluded(path) && !uncommitted.withheld.has(path)) };
}

function notices(withheld: Withheld): string[] {
  return Object.entries(WITHHELD).flatMap(([reason, explanation]) => {
    const paths = [...withheld].filter(([, why]) => why === reason).map(([path]) => path);
    return paths.length > 0 ? `Not sent: ${someOf(paths)} (${explanation}).` : [];
  });
}

async function redactedState(
  { bench: { repository }, status, commits, first }: Work,
  changes: GitState["changes"],
  redactor: Redactor,
): Promise<GitState> {
  const redact = (text: string) => redactor.redact(text, "git state");
  const remote = remoteAddress(repository);
  const base = commits[0] ? commits[0].parents[0] : repository.head;
  const merged = commits.flatMap(({ parents }) => parents.slice(1));
  const state: GitState = {
    ...(repository.head && { head: repository.head }),
    ...(status.branch && { branch: await redact(status.branch) }),
    ...(first && { firstCommit: first }),
    ...(remote && { remote: await redact(remote) }),
    ...(base && { base }),
    ...(merged.length > 0 && { merged }),
    commits: [],
    changes: [],
  };
  // One at a time, since placeholders are numbered in order.
  for (const { id, subject } of commits) state.commits.push({ id, subject: await redact(subject) });
  for (const change of changes) {
    state.changes.push({
      ...change,
      path: await redact(change.path),
      ...(change.from && { from: await redact(change.from) }),
    });
  }
  return state;
}
