import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../context.ts";
import type { Journal } from "./journal.ts";
import { Shelf, shelvesFolder } from "./shelf.ts";
import { namesIn, readState, writeState } from "./state-files.ts";

const PRUNE_EVERY_MS = 6 * 3_600_000;

/** True at most once in each period, and not on first use, when nothing is old. */
export function isPruningDue(context: Context): boolean {
  const file = join(context.stateFolder, "pruned.json");
  const last = readState<{ at: number }>(file);
  const at = context.now().getTime();
  if (last && Math.abs(at - last.at) < PRUNE_EVERY_MS) return false;
  writeState(file, { at });
  return last !== undefined;
}

export function isExpired(journal: Journal, context: Context): boolean {
  if (!existsSync(journal.folder)) return false;
  const lastUsed = Date.parse(journal.read()?.at ?? "") || statSync(journal.folder).mtimeMs;
  return context.now().getTime() - lastUsed > context.limits.journalKeptMs;
}

/** Removes only files that we wrote, and never a project's newest one with written notes. */
export function pruneCheckpoints(context: Context): void {
  for (const project of namesIn(shelvesFolder(context), "folders")) {
    const shelf = new Shelf(join(shelvesFolder(context), project));
    const checkpoints = [...shelf.checkpoints()];
    const noted = checkpoints.filter(({ notesWritten }) => notesWritten);
    // Later checkpoints may carry notes in a shortened form, so the one that they were written for stays too.
    const kept = [noted[0], noted.find(({ trigger }) => trigger === "manual" || trigger === "file")];
    for (const checkpoint of checkpoints) {
      const isOld = context.now().getTime() - Date.parse(checkpoint.created) > context.limits.checkpointKeptMs;
      if (isOld && !kept.includes(checkpoint)) rmSync(shelf.fileOf(checkpoint.name), { force: true });
    }
  }
}
