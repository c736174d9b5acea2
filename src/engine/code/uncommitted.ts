// Which uncommitted work travels, and the index that holds exactly that.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { GlobMatcher } from "../artifacts/globs.ts";
import { isGarbled, refuseOversized } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { diffIndex, LEAVE_OUT, RENAMES } from "./diff.ts";
import { foldersAbove, statInTree } from "./disk.ts";
import { filteredPaths, openRepository, type Repository, trackedFolders } from "./repository.ts";
import { type DirtyPath, readStatus, type Status } from "./status.ts";
import type { Workbench } from "./workbench.ts";

export interface Choice {
  /** The paths that the session's tool calls name. */
  named: Set<string>;
  included: GlobMatcher;
  excluded: GlobMatcher;
}

export const WITHHELD = {
  untracked: "untracked and not named in the session; --include GLOB adds them",
  repository: "in a submodule or another repository; hand that off by itself",
  filtered: "stored through a git filter, such as Git LFS; commit and push them",
  garbled: "named in an encoding other than UTF-8; commit or rename them",
  special: "not a regular file",
} as const;

/** The paths that do not travel although the sender did not exclude them. */
export type Withheld = Map<string, keyof typeof WITHHELD>;

/** Git's own bound on the files that it compares to find renames. */
const RENAME_CANDIDATES = 1000;

/** Leaves HEAD with the travelling changes in the workbench's index, unless `sent` is empty. */
export async function stageUncommitted(
  bench: Workbench,
  status: Status,
  choice: Choice,
  context: Context,
): Promise<{ sent: Set<string>; withheld: Withheld }> {
  const { repository } = bench;
  const untracked = status.untracked.map((path) => ({
    path,
    inHead: false,
    onDisk: true,
    submodule: path.endsWith("/"),
  }));
  const candidates = [...status.dirty, ...untracked].filter(({ path }) => !choice.excluded(path));
  if (candidates.length === 0) return { sent: new Set(), withheld: new Map() };

  const [withheld, unnamed] = await Promise.all([
    cannotTravel(repository, candidates),
    unnamedFiles(repository, status.untracked, choice),
    bench.readTree(repository.head),
  ]);
  const able = candidates.filter(({ path }) => !withheld.has(path));
  const chosen = able.filter(({ path }) => !unnamed.has(path));
  const spare = able.filter(({ path }) => unnamed.has(path)).map(({ path }) => path);
  for (const { path } of chosen) refuseOversized(path, statInTree(repository, path)?.size ?? 0, context, LEAVE_OUT);

  const gone = chosen.filter(({ onDisk }) => !onDisk).map(({ path }) => path);
  const staged = chosen.filter((entry: DirtyPath) => entry.onDisk && entry.staged);
  await bench.setEntries([
    ...gone.map((path) => [path, undefined] as const),
    ...staged.map(({ path, staged }: DirtyPath) => [path, staged] as const),
  ]);
  await bench.addFiles(chosen.filter(({ onDisk }) => onDisk).map(({ path }) => path));
  const renamed = await addRenamed(bench, gone, spare, context);

  for (const path of spare) if (!renamed.has(path)) withheld.set(path, "untracked");
  return { sent: new Set([...chosen.map(({ path }) => path), ...renamed]), withheld };
}

async function cannotTravel(repository: Repository, entries: DirtyPath[]): Promise<Withheld> {
  const withheld: Withheld = new Map();
  const filtered = await filteredPaths(
    repository,
    entries.map(({ path }) => path),
  );
  for (const { path, onDisk, submodule } of entries) {
    const stats = onDisk ? statInTree(repository, path) : undefined;
    if (submodule) withheld.set(path, "repository");
    else if (isGarbled(path)) withheld.set(path, "garbled");
    else if (onDisk && filtered.has(path)) withheld.set(path, "filtered");
    else if (onDisk && !stats?.isFile() && !stats?.isSymbolicLink()) withheld.set(path, "special");
  }
  return withheld;
}

/** The untracked files that neither the session nor `--include` names, by themselves or by a new folder above them. */
async function unnamedFiles(
  repository: Repository,
  untracked: string[],
  { named, included }: Choice,
): Promise<Set<string>> {
  const rest = untracked.filter((path) => !named.has(path) && !included(path));
  const namedAbove = (path: string) => foldersAbove(path).filter((folder) => named.has(folder));
  const oldFolders = rest.some((path) => namedAbove(path).length > 0) ? await trackedFolders(repository) : new Set();
  return new Set(rest.filter((path) => namedAbove(path).every((folder) => oldFolders.has(folder))));
}

/** Adds those of `spare` that git takes for the new name of a file that is gone, or the rename would arrive as a loss. */
async function addRenamed(bench: Workbench, gone: string[], spare: string[], context: Context): Promise<Set<string>> {
  const { repository } = bench;
  if (!repository.head || gone.length === 0 || spare.length === 0) return new Set();
  const atHead = await bench.files(repository.head);
  const sizes = await bench.sizes(gone.flatMap((path) => atHead.get(path)?.blob ?? []));
  // A rename keeps half of the content at least, so a far larger file need not be read.
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const bound = Math.min(3 * largest, context.limits.artifactBytes);
  const names = new Set(gone.map(baseName));
  const small = spare.filter((path) => (statInTree(repository, path)?.size ?? 0) <= bound);
  const tried = small.filter((path, index) => index < RENAME_CANDIDATES || names.has(baseName(path)));

  await bench.addFiles(tried);
  const { files } = await diffIndex(bench, repository.head, [RENAMES, "--diff-filter=R"], context);
  const targets = new Set(files.map(({ path }) => path));
  await bench.setEntries(tried.filter((path) => !targets.has(path)).map((path) => [path, undefined]));
  return new Set(tried.filter((path) => targets.has(path)));
}

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Submodules with uncommitted work. Each is opened as a repository of its own, so that its config is tamed too. */
export async function dirtySubmodules(repository: Repository, context: Context): Promise<DirtyPath[]> {
  if (!statInTree(repository, ".gitmodules")?.isFile()) return [];
  const listing = await readFile(join(repository.root, ".gitmodules"), "utf8");
  const dirty: DirtyPath[] = [];
  for (const [, path = ""] of listing.matchAll(/^[ \t]*path[ \t]*=[ \t]*(.*\S)/gm)) {
    const inner =
      statInTree(repository, `${path}/.git`) && (await openRepository(join(repository.root, path), context));
    const status = inner && (await readStatus(inner));
    if (status && status.dirty.length + status.untracked.length > 0) {
      dirty.push({ path, inHead: true, onDisk: true, submodule: true });
    }
  }
  return dirty;
}
