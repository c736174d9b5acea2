import { byPath } from "../bundle/names.ts";
import type { FileChange } from "./diff.ts";
import { foldersAbove } from "./disk.ts";
import { type Repository, trackedFolders } from "./repository.ts";
import type { GitState } from "./state.ts";
import type { Status } from "./status.ts";
import type { Version } from "./workbench.ts";

type Change = GitState["changes"][number];

interface Trail {
  inBase: boolean;
  exists: boolean;
  uncommitted: boolean;
  /** The path that it had in the base commit, if it was renamed. */
  from?: string | undefined;
  /** Known where a diff gave them. */
  first?: Version | undefined;
  last?: Version | undefined;
}

const NAMED_ONE_BY_ONE = 50;

/** Many untracked files are build output or packages. Their new folder says as much, as it does in `git status`. */
async function byNewFolder(repository: Repository, paths: string[]): Promise<Iterable<string>> {
  if (paths.length <= NAMED_ONE_BY_ONE) return paths;
  const old = await trackedFolders(repository);
  const newFolder = (path: string) => foldersAbove(path).find((folder) => !old.has(folder));
  return new Set(paths.map((path) => newFolder(path)?.concat("/") ?? path));
}

/** Follows each path through the commits and then the working tree, to say how it differs from the base in the end. */
export class ChangeList {
  readonly #trails = new Map<string, Trail>();

  #step(path: string, existed: boolean, exists: boolean, uncommitted: boolean, first?: Version): Trail {
    const trail = this.#trails.get(path) ?? { inBase: existed, exists, uncommitted, first };
    this.#trails.set(path, Object.assign(trail, { exists, uncommitted, last: undefined }));
    return trail;
  }

  addDiff(files: FileChange[], uncommitted: boolean): void {
    for (const { path, from, before, after } of files) {
      const source = from === undefined ? undefined : this.#step(from, true, false, uncommitted, before);
      const trail = this.#step(path, !source && !!before, !!after, uncommitted, source ? undefined : before);
      trail.last = after;
      if (source) trail.from = source.from ?? from;
    }
  }

  /** The uncommitted paths for which there is no diff. */
  async addStatus(repository: Repository, { dirty, untracked }: Status, skipped = new Set<string>()): Promise<void> {
    for (const { path, inHead, onDisk, from } of dirty.filter(({ path }) => !skipped.has(path))) {
      const trail = this.#step(path, inHead, onDisk, true);
      if (from) trail.from = this.#trails.get(from)?.from ?? from;
    }
    const unsent = untracked.filter((path) => !skipped.has(path));
    for (const path of await byNewFolder(repository, unsent)) this.#step(path, false, true, true);
  }

  list(isSent: (path: string) => boolean): Change[] {
    const changes = new Map<string, Change>();
    for (const [path, { inBase, exists, uncommitted, first, last }] of this.#trails) {
      const restored = first && last && first.blob === last.blob && first.mode === last.mode;
      if ((!inBase && !exists) || (restored && !uncommitted)) continue;
      const status = !exists ? "deleted" : inBase ? "modified" : "added";
      const sent = !path.endsWith("/") && isSent(path);
      changes.set(path, { path, status, uncommitted, sent, ...(sent && last) });
    }
    for (const change of changes.values()) {
      const source = changes.get(this.#trails.get(change.path)?.from ?? "");
      if (change.status !== "added" || source?.status !== "deleted" || source.sent !== change.sent) continue;
      Object.assign(change, { status: "renamed", from: source.path });
      changes.delete(source.path);
    }
    return [...changes.values()].sort(byPath);
  }
}
