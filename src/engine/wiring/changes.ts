import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { writeFileSync } from "atomically";
import { onExit } from "signal-exit";
import { Failure, ifMissing } from "../errors.ts";
import { unlessUnreadable } from "../hosts/files.ts";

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
  for (const { path, before } of changes) {
    if (change(path, await readIfThere(path), before).length === 0) continue;
    throw new Failure("interrupted", `${path} was changed by something else meanwhile, so nothing was written.`);
  }
  // While a handler is listening, Ctrl-C waits for synchronous code to finish.
  const stopListening = onExit(() => {});
  try {
    putAll(changes);
  } finally {
    stopListening();
  }
  for (const { path, after } of changes) {
    if (!after) for (const top of tidy) removeEmptyParents(path, top);
  }
}

function putAll(changes: Change[]): void {
  const undo: (() => void)[] = [];
  try {
    for (const { path, before, after } of changes) {
      const made = after && mkdirSync(dirname(path), { recursive: true });
      if (made) undo.unshift(() => removeEmptyParents(path, made));
      put({ path, before, after });
      undo.unshift(() => put({ path, before: after, after: before }));
    }
  } catch (error) {
    for (const step of undo) step();
    throw error;
  }
}

function put({ path, before, after }: Change): void {
  // A power cut can cost only what is replaced, so new files skip the wait for the disk.
  if (after) writeFileSync(path, after, { fsync: before !== undefined });
  else rmSync(path, { force: true });
}

function removeEmptyParents(path: string, top: string): void {
  for (let folder = dirname(path); (folder + sep).startsWith(top + sep); folder = dirname(folder)) {
    // It fails, harmlessly, on a folder that holds something or is a link.
    unlessUnreadable(() => rmdirSync(folder));
  }
}
