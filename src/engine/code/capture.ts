import { emptyInspection, type Inspection, masked } from "../artifacts/inspection.ts";
import { pathInside, realPathOf } from "../artifacts/walk.ts";
import type { Staging } from "../bundle/staging.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { Redactor } from "../redact/redactor.ts";
import type { Event } from "../transcript/events.ts";
import { ChangeList } from "./changes.ts";
import { diffCommits, RENAMES } from "./diff.ts";
import { GitFailure } from "./git.ts";
import { type Commit, commitsToSend, firstCommit, unpushedCommits } from "./history.ts";
import { Mentions } from "./mentions.ts";
import { openRepository, type Repository, remoteAddress, trackedFolders } from "./repository.ts";
import { type Outcome, type SendOptions, sendCode, type Work } from "./send.ts";
import type { GitState } from "./state.ts";
import { readStatus, type Status } from "./status.ts";
import { dirtySubmodules } from "./uncommitted.ts";
import { Workbench } from "./workbench.ts";

export interface CaptureOptions extends SendOptions {
  /** The session's working directory, which its transcript writes as `<project>`. */
  folder: string;
  /** False only describes the repository. */
  send: boolean;
}

/** What git can say while the session is still being read. */
interface Survey {
  status: Status;
  unpushed: Commit[];
  first: string | undefined;
}

/** Starts asking git about the repository around a session. With no repository or no git, there is nothing to capture. */
export async function beginCapture(options: CaptureOptions, context: Context): Promise<Capture | undefined> {
  const folder = realPathOf(options.folder) ?? options.folder;
  const repository = await openRepository(folder, context).catch((error) => {
    // A repository that git will not open stops only those who asked for its code.
    if (options.send || !(error instanceof Failure)) throw withWayOut(error);
  });
  if (!repository || (await isOnlyUnderHome(repository, folder, context))) return undefined;
  return new Capture(repository, { ...options, folder }, context);
}

/** Some keep their dotfiles in a repository at home. A project that merely lies below it is no part of that. */
async function isOnlyUnderHome(repository: Repository, folder: string, context: Context): Promise<boolean> {
  const below = repository.root === realPathOf(context.home) && pathInside(repository.root, folder);
  return below ? !(await trackedFolders(repository)).has(below) : false;
}

function withWayOut(error: unknown): unknown {
  if (!(error instanceof GitFailure)) return error;
  return new Failure("git-failed", error.message, { remedy: "Mend the repository, or go on with --no-code." });
}

class Capture {
  readonly #repository: Repository;
  readonly #options: CaptureOptions;
  readonly #context: Context;
  readonly #survey: Promise<Survey>;
  readonly #mentions: Mentions;
  /** They only choose among untracked files. */
  #wantsMentions: boolean;
  #sessionStart: number | undefined;

  constructor(repository: Repository, options: CaptureOptions, context: Context) {
    this.#repository = repository;
    this.#options = options;
    this.#context = context;
    this.#mentions = new Mentions({ repository: repository.root, project: options.folder, home: context.home });
    this.#survey = survey(repository, options.send, context);
    this.#wantsMentions = options.send;
    this.#survey.then(
      ({ status }) => {
        this.#wantsMentions &&= status.untracked.length > 0;
      },
      // Its failure belongs to `finish`, which may never be called.
      () => {},
    );
  }

  /** Takes each event with portable paths, before it is redacted. */
  observe(event: Event): void {
    this.#sessionStart ??= Date.parse(event.at ?? "") || undefined;
    if (this.#wantsMentions) this.#mentions.observe(event);
  }

  /** Stages the patches. Returns every refusal rather than throwing. */
  async finish(redactor: Redactor, staging: Staging): Promise<Inspection & { state: GitState }> {
    const [repository, options, context] = [this.#repository, this.#options, this.#context];
    const below = pathInside(repository.root, options.folder);
    const folder = below ? { folder: await redactor.redact(below, "git state") } : {};
    try {
      const { status, unpushed, first } = await this.#survey;
      const commits = commitsToSend(unpushed, repository, this.#sessionStart ?? Number.POSITIVE_INFINITY);
      const bench = new Workbench(repository, staging.folder, context);
      const work = { bench, commits, status, mentions: this.#mentions };
      const { changes, ...inspection } = options.send
        ? await sendCode(work, options, redactor, staging, context)
        : await describe(work, context);
      return { ...inspection, state: { ...(await redactedState(work, first, changes, redactor)), ...folder } };
    } catch (error) {
      if (options.send || !(error instanceof GitFailure)) throw withWayOut(error);
      const notices = [await masked(`The changed files are not listed, since ${error.message}`, redactor)];
      const state = { ...(repository.head && { head: repository.head }), ...folder, commits: [], changes: [] };
      return { ...emptyInspection(), notices, state };
    }
  }
}

async function survey(repository: Repository, send: boolean, context: Context): Promise<Survey> {
  const [status, unpushed, first, submodules] = await Promise.all([
    readStatus(repository),
    unpushedCommits(repository, context),
    firstCommit(repository),
    send ? dirtySubmodules(repository, context) : [],
  ]);
  status.dirty.push(...submodules.filter(({ path }) => !status.dirty.some((entry) => entry.path === path)));
  return { status, unpushed, first };
}

async function describe({ bench, commits, status }: Work, context: Context): Promise<Outcome> {
  const list = new ChangeList();
  for (const { files } of await diffCommits(bench, commits, [RENAMES], [], context)) list.addDiff(files, false);
  await list.addStatus(bench.repository, status);
  return { ...emptyInspection(), changes: list.list(() => false) };
}

async function redactedState(
  { bench: { repository }, status, commits }: Work,
  first: string | undefined,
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
    const path = await redact(change.path);
    state.changes.push({ ...change, path, ...(change.from && { from: await redact(change.from) }) });
  }
  return state;
}
