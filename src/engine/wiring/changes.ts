import { mkdir, readdir, readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { writeFile } from "atomically";
import { ifMissing } from "../errors.ts";

/** Contents by path, which is relative and has forward slashes. */
export type Files = Map<string, Buffer | string>;

/** One file as it is and as it will be. Nothing is written until a whole list of these is known. */
export interface Change {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

export type Action = "create" | "update" | "remove";
export const actionOf = ({ before, after }: Change): Action => (!before ? "create" : after ? "update" : "remove");

export const readIfThere = (path: string): Promise<Buffer | undefined> => readFile(path).catch(ifMissing);

/** A list of one, or of none where the file is already so. */
export function change(path: string, before: Buffer | undefined, content: Buffer | string | undefined): Change[] {
  const after = typeof content === "string" ? Buffer.from(content) : content;
  return (before && after ? before.equals(after) : before === after) ? [] : [{ path, before, after }];
}

/** The names of all but folders, in the form that `Files` has them. */
export async function namesUnder(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true }).catch(ifMissing)) ?? [];
  return entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort();
}

/** What makes `folder` hold `files`, and none of the others among `replaced`. */
export async function folderChanges(folder: string, files: Files, replaced: string[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const name of new Set([...files.keys(), ...replaced])) {
    const path = join(folder, name);
    changes.push(...change(path, await readIfThere(path), files.get(name)));
  }
  return changes;
}

/** Makes all of the changes, or after a failure none. Of the folders that a removal empties, those under `tidy` go. */
export async function applyChanges(changes: Change[], tidy: string[] = []): Promise<void> {
  const undo: (() => Promise<void>)[] = [];
  try {
    for (const { path, before, after } of changes) {
      const made = after && (await mkdir(dirname(path), { recursive: true }));
      if (made) undo.unshift(() => removeEmptyParents(path, made));
      await put(path, after);
      undo.unshift(() => put(path, before));
    }
  } catch (error) {
    for (const step of undo) await step();
    throw error;
  }
  for (const { path, after } of changes) {
    if (!after) for (const top of tidy) await removeEmptyParents(path, top);
  }
}

// The library waits out EACCES for Windows' virus scanners. Elsewhere that error will not pass.
const RETRY_MS = process.platform === "win32" ? 7500 : 0;

const put = (path: string, content: Buffer | undefined): Promise<void> =>
  content ? writeFile(path, content, { timeout: RETRY_MS }) : rm(path, { force: true });

async function removeEmptyParents(path: string, top: string): Promise<void> {
  for (let folder = dirname(path); (folder + sep).startsWith(top + sep); folder = dirname(folder)) {
    await rmdir(folder).catch(() => {});
  }
}
