// All of this is synchronous, so that not even Ctrl-C can come between two steps.

import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { Failure } from "../errors.ts";
import { foldersAbove, obstacleAbove } from "./disk.ts";
import { shownName } from "./names.ts";

export interface Swap {
  root: string;
  /** The paths whose present file goes, whether or not another takes its place. */
  outgoing: string[];
  incoming: string[];
  /** Both on the same disk as `root`: one holds the incoming files, and the other takes the outgoing ones. */
  newFolder: string;
  oldFolder: string;
}

/** Undoing failed too, so `oldFolder` holds the only copy of some of the receiver's files. */
export class HalfSwapped extends Failure {}

const statOf = (file: string) => lstatSync(file, { throwIfNoEntry: false });

/** Replaces files by renaming alone. If any step fails, all before it are undone. */
export function swapFiles({ root, outgoing, incoming, newFolder, oldFolder }: Swap): void {
  const undo: (() => void)[] = [];
  const replaced = new Map<string, Stats>();

  function move(from: string, to: string): void {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  }

  function makeFolder(folder: string): void {
    mkdirSync(folder);
    undo.push(() => rmdirSync(folder));
  }

  function removeIfEmpty(folder: string): void {
    const stats = statOf(folder);
    if (!stats?.isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
    undo.push(() => mkdirSync(folder, { mode: stats.mode }));
  }

  function takeOut(path: string): void {
    replaced.set(path, lstatSync(join(root, path)));
    mkdirSync(join(oldFolder, path, ".."), { recursive: true });
    move(join(root, path), join(oldFolder, path));
  }

  // Checked again at the moment of writing, since only the file system knows which names it takes for the same.
  function putIn(path: string): void {
    const [source, target] = [join(newFolder, path), join(root, path)];
    const obstacle = obstacleAbove(root, path);
    if (obstacle?.stats.isSymbolicLink()) throw throughLink(path, obstacle.path);
    if (obstacle) throw inTheWay(obstacle.path);
    removeIfEmpty(target);
    if (statOf(target)) throw inTheWay(path);
    for (const folder of foldersAbove(path)) if (!statOf(join(root, folder))) makeFolder(join(root, folder));
    keepPermissions(replaced.get(path), source);
    move(source, target);
  }

  try {
    outgoing.forEach(takeOut);
    const needed = new Set(incoming.flatMap(foldersAbove));
    const vacated = new Set(outgoing.flatMap(foldersAbove).filter((folder) => !needed.has(folder)));
    for (const folder of [...vacated].sort().reverse()) removeIfEmpty(join(root, folder));
    incoming.forEach(putIn);
  } catch (error) {
    try {
      for (const step of undo.reverse()) step();
    } catch {
      const remedy = `Your earlier files are in ${oldFolder}. Move them back, then remove that folder.`;
      throw new HalfSwapped("file-system", "The code could be neither applied nor taken back.", { remedy });
    }
    throw error;
  }
}

/** A file that only its owner could read stays so. */
function keepPermissions(old: Stats | undefined, file: string): void {
  const fresh = lstatSync(file);
  if (!old?.isFile() || !fresh.isFile()) return;
  const executable = fresh.mode & 0o100 ? (old.mode & 0o444) >> 2 : 0;
  chmodSync(file, (old.mode & 0o666) | executable);
}

export const throughLink = (path: string, link: string): Failure =>
  new Failure("unsafe-patch", `A patch would write ${shownName(path)} through the link ${shownName(link)}.`);

const inTheWay = (path: string): Failure =>
  new Failure("cannot-apply", `Your own ${shownName(path)} stands where the sender has a file or a folder.`, {
    remedy: "Nothing was changed. Move it aside, then run the same command again.",
  });
