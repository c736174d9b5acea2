import { Journal } from "../checkpoint/journal.ts";
import { type Checkpoint, type CheckpointState, withStates } from "../checkpoint/shelf.ts";
import type { Context } from "../context.ts";
import { projectRoot } from "../project.ts";

export interface CheckpointListing {
  project: string;
  /** Newest first. */
  checkpoints: (Checkpoint & { state: CheckpointState })[];
}

/** This project's checkpoints. A journal with none counts as one, so that is built now. */
export async function listCheckpoints(context: Context): Promise<CheckpointListing> {
  const project = await projectRoot(context.cwd, context);
  for (const journal of Journal.all(context, project)) {
    const entry = journal.unsaved();
    if (entry) await (await import("../checkpoint/save-journal.ts")).saveFromJournal(journal, entry, context);
  }
  return { project, checkpoints: [...withStates(project, context)] };
}
