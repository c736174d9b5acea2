// What `--apply` will do to each path, worked out in the workbench before any file is touched.

import type { Stats } from "node:fs";
import { join } from "node:path";
import { isGarbled, pathInside } from "../artifacts/walk.ts";
import { nameFault } from "../bundle/names.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { FileChange } from "./diff.ts";
import { obstacleAbove, statInTree } from "./disk.ts";
import { fields } from "./git.ts";
import { merge } from "./merge.ts";
import { shownName, shownNames } from "./names.ts";
import { cannotApply, isSame, type Lineage } from "./replay.ts";
import { filteredPaths, knownCommits, mergeBase, type Repository } from "./repository.ts";
import type { GitState } from "./state.ts";
import { MODE } from "./status.ts";
import { throughLink } from "./swap.ts";
import type { Workbench } from "./workbench.ts";

export interface Plan {
  changes: FileChange[];
  /** Submodules that the sender moved. Only git can check those out. */
  submodules: string[];
  /** Every path in the receiver's HEAD. */
  tracked: string[];
  /** The paths that have changed on disk since the plan was made. */
  stale(): string[];
}

const fingerprint = (stats: Stats | undefined) =>
  stats && !stats.isDirectory() ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : "";

/** Leaves the receiver's present files in the workbench's index. */
export async function planChanges(
  bench: Workbench,
  lineages: Map<string, Lineage>,
  state: GitState,
  context: Context,
): Promise<Plan> {
  const { repository } = bench;
  const isSubmodule = ({ base, versions }: Lineage) =>
    [base, versions.at(-1)].some((each) => each?.mode === MODE.submodule);
  const submodules = [...lineages].filter(([, lineage]) => isSubmodule(lineage)).map(([path]) => path);
  const files = [...lineages].filter(([, lineage]) => !isSubmodule(lineage));
  const paths = files.map(([path]) => path);
  for (const path of paths) refuseUnsafe(path, repository, context);

  const seen = new Map(paths.map((path) => [path, statInTree(repository, path)]));
  const present = paths.filter((path) => seen.get(path)?.isFile() || seen.get(path)?.isSymbolicLink());
  const [filtered, ancestor] = await Promise.all([
    filteredPaths(repository, paths),
    latestShared(repository, state),
    // From HEAD, not from the receiver's index, whose flags could hide their changes.
    bench.readTree(repository.head),
  ]);
  if (filtered.size > 0) {
    throw cannotApply(`A git filter, which --apply never runs, stores ${shownNames([...filtered])}.`, BY_HAND);
  }
  const onDisk = new Set(present);
  await refuseSparse(repository, new Set(paths.filter((path) => !onDisk.has(path))));
  await bench.addFiles(present);
  const [ours, ancestors] = await Promise.all([bench.files(), ancestor ? bench.files(ancestor) : undefined]);

  const changes: FileChange[] = [];
  const conflicts: string[] = [];
  for (const [path, { base, versions }] of files) {
    const before = onDisk.has(path) ? ours.get(path) : undefined;
    const after = await merge(bench, {
      ancestor: ancestors ? ancestors.get(path) : base,
      ours: before,
      theirs: versions,
    });
    if (after === "conflict") conflicts.push(path);
    else if (!isSame(before, after)) changes.push({ path, before, after });
  }
  if (conflicts.length > 0) throw conflict(conflicts, state);
  refuseLinksAbove(changes, repository);

  const stale = () =>
    changes
      .map(({ path }) => path)
      .filter((path) => fingerprint(statInTree(repository, path)) !== fingerprint(seen.get(path)));
  return { changes, submodules, tracked: [...ours.keys()], stale };
}

const BY_HAND = "Apply the patches under code/ with `git am` and `git apply`.";

/** Git has already refused `..` and `.git` in every spelling. This is what it cannot know. */
function refuseUnsafe(path: string, { root, gitFolder, commonFolder }: Repository, context: Context): void {
  const file = join(root, path);
  const inGit = [gitFolder, commonFolder].some(
    (folder) => pathInside(root, folder) && pathInside(folder.toLowerCase(), file.toLowerCase()) !== undefined,
  );
  if (inGit || !pathInside(root, file))
    throw new Failure("unsafe-patch", `A patch would write outside the working tree: ${shownName(path)}`);
  const fault = isGarbled(path) ? "is not UTF-8" : context.platform === "win32" && nameFault(path, context.limits);
  if (fault) throw cannotApply(`The name ${shownName(path)} ${fault}.`, BY_HAND);
}

/** A file that a sparse checkout leaves off the disk would pass for one that the receiver deleted. */
async function refuseSparse({ config, run }: Repository, absent: Set<string>): Promise<void> {
  if (config.get("core.sparsecheckout") !== "true" || absent.size === 0) return;
  const skipped = fields(await run(["ls-files", "-t", "-z"])).flatMap((entry) => /^S (.*)/s.exec(entry)?.[1] ?? []);
  const needed = skipped.filter((path) => absent.has(path));
  if (needed.length === 0) return;
  throw cannotApply(
    `Your sparse checkout leaves out ${shownNames(needed)}.`,
    "Widen it with `git sparse-checkout add FOLDER`.",
  );
}

function refuseLinksAbove(changes: FileChange[], { root }: Repository): void {
  const removed = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  for (const { path } of changes.filter(({ after }) => after)) {
    const obstacle = obstacleAbove(root, path);
    if (obstacle?.stats.isSymbolicLink() && !removed.has(obstacle.path)) throw throughLink(path, obstacle.path);
  }
}

/** A later commit than the base that both sides have: the sender has since pushed, or merged what the receiver pulled. */
async function latestShared(repository: Repository, state: GitState): Promise<string | undefined> {
  const { head } = repository;
  const later = [...state.commits.map(({ id }) => id), ...(state.merged ?? [])].slice(-MOST_ARGUMENTS);
  if (!head || head === state.base || later.length === 0) return undefined;
  const known = await knownCommits(repository, later);
  return known.length > 0 ? mergeBase(repository, head, [...known, ...(state.base ? [state.base] : [])]) : undefined;
}

/** As many ids as a command line holds on Windows. */
const MOST_ARGUMENTS = 400;

const conflict = (paths: string[], { base }: GitState): Failure =>
  new Failure("cannot-apply", `Your own changes and the sender's overlap in ${shownNames(paths)}.`, {
    remedy:
      "Nothing was changed. Set uncommitted changes aside with `git stash -u`" +
      (base ? `, or leave committed ones with \`git switch --detach ${base.slice(0, 12)}\`` : "") +
      ", then run the same command again.",
    details: { conflicts: paths },
  });
