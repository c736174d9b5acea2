import { foldersAbove } from "./disk.ts";
import { fields } from "./git.ts";
import type { Repository } from "./repository.ts";

export const MODE = { absent: "000000", file: "100644", executable: "100755", link: "120000", submodule: "160000" };

/** A tracked path whose index entry or working file differs from HEAD. */
export interface DirtyPath {
  path: string;
  inHead: boolean;
  onDisk: boolean;
  submodule: boolean;
  /** The index entry, if it differs from HEAD. Where the disk cannot hold a mode, only the index does. */
  staged?: { mode: string; blob: string } | undefined;
  /** The source of a staged rename. */
  from?: string | undefined;
}

export interface Status {
  branch: string | undefined;
  dirty: DirtyPath[];
  /** Files, and (ending in `/`) repositories inside this one. */
  untracked: string[];
}

// Looking inside a submodule would run git there, under a config that we have not read.
const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--find-renames"],
  ...["--untracked-files=all", "--ignore-submodules=dirty"],
];
const BRANCH = "# branch.head ";
/** By the record's first character: ordinary, renamed, unmerged. */
const FIELDS_BEFORE_PATH: Record<string, number> = { 1: 8, 2: 9, u: 10 };

export async function readStatus(repository: Repository): Promise<Status> {
  const records = fields(await repository.run(STATUS, { config: { "status.renameLimit": "1000" } })).values();
  const dirty = new Map<string, DirtyPath>();
  const others: string[] = [];
  let branch: string | undefined;
  for (const record of records) {
    if (record.startsWith(BRANCH) && record !== `${BRANCH}(detached)`) branch = record.slice(BRANCH.length);
    if (record.startsWith("? ")) others.push(record.slice(2));
    const before = FIELDS_BEFORE_PATH[record.charAt(0)];
    if (!before) continue;
    const parts = record.split(" ");
    const entry = parseEntry(parts, parts.slice(before).join(" "));
    if (record.startsWith("2")) {
      const from = String(records.next().value);
      if (!dirty.has(from)) dirty.set(from, { path: from, inHead: true, onDisk: false, submodule: entry.submodule });
      Object.assign(entry, { from, inHead: false });
    }
    dirty.set(entry.path, { ...entry, inHead: entry.inHead || (dirty.get(entry.path)?.inHead ?? false) });
  }
  // After `git rm --cached`, a file is both deleted and untracked. It is still in the working tree.
  const untracked = others.filter((path) => !dirty.has(path));
  for (const path of others) Object.assign(dirty.get(path) ?? {}, { onDisk: true });
  // Under a link that leads to itself, git cannot see that a file is gone.
  const files = new Set(others);
  for (const entry of dirty.values()) entry.onDisk &&= !foldersAbove(entry.path).some((folder) => files.has(folder));
  return { branch, dirty: [...dirty.values()].filter(({ inHead, onDisk }) => inHead || onDisk), untracked };
}

function parseEntry([kind, letters = "", submodule, ...rest]: string[], path: string): DirtyPath {
  const unmerged = kind === "u";
  const [headMode, indexMode = "", diskMode, , blob = ""] = unmerged ? rest.slice(1) : rest;
  const staged = !unmerged && !letters.startsWith(".") && indexMode !== MODE.absent;
  return {
    path,
    inHead: headMode !== MODE.absent,
    onDisk: diskMode !== MODE.absent,
    submodule: submodule !== "N...",
    staged: staged ? { mode: indexMode, blob } : undefined,
  };
}
