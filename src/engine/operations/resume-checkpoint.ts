import { stat } from "node:fs/promises";
import { type SessionName, sessionKey } from "../checkpoint/journal.ts";
import { type Checkpoint, Shelf } from "../checkpoint/shelf.ts";
import type { Context } from "../context.ts";
import { Failure, ifMissing } from "../errors.ts";
import { readers } from "../hosts/index.ts";
import { projectRoot } from "../project.ts";
import { typedPath } from "../settings.ts";
import { type CheckpointListing, listCheckpoints } from "./list-checkpoints.ts";

export interface ResumeCheckpointOptions {
  /** A checkpoint's name or a part of it, words from its topic, or a file. */
  name?: string | undefined;
  /** The session that asks, if the host's variables do not say. */
  into?: SessionName | undefined;
}

export interface ResumedCheckpoint {
  project: string;
  checkpoint: Checkpoint;
  /** Where it stays, as restored. */
  path: string;
}

/** Takes up a checkpoint: the named one, any Markdown file, or else the project's latest that is waiting. */
export async function resumeCheckpoint(options: ResumeCheckpointOptions, context: Context): Promise<ResumedCheckpoint> {
  const wanted = options.name?.trim().replace(/^(["'`])(.*)\1$/, "$2") || undefined;
  const project = await projectRoot(context.cwd, context);
  const shelf = Shelf.of(project, context);
  const fromShelf = (listing: CheckpointListing) =>
    wanted ? matching(listing, wanted) : latest(listing, options.into, context);
  const chosen =
    shelf.read(wanted) ||
    (wanted && (await ifFile(typedPath(wanted, context), project, context))) ||
    shelf.read((await fromShelf(await listCheckpoints(context))).name);
  if (!chosen) throw new Failure("checkpoint-not-found", "That checkpoint has just been pruned.");
  return { project, checkpoint: shelf.markRestored(chosen, context.now()), path: shelf.fileOf(chosen.name) };
}

async function latest({ project, checkpoints }: CheckpointListing, into: SessionName | undefined, context: Context) {
  const running = (await readers()).map(({ host, reader }) => ({ host, id: reader.running(context.env)?.id ?? "" }));
  const own = (into ? [into] : running).map(sessionKey);
  // The asking session's own journal is always the newest, and is the one thing that it does not need.
  const others = checkpoints.filter(({ session = "", trigger }) => trigger !== "journal" || !own.includes(session));
  // The hook may already have taken one up for this very session. With none waiting, the latest is shown again.
  const chosen =
    others.find(({ state, restoredBy = "" }) => state === "waiting" || own.includes(restoredBy)) ?? others[0];
  if (chosen) return chosen;
  throw new Failure("checkpoint-not-found", `The project at ${project} has no checkpoint.`, {
    remedy: "Run this in the project's folder, or name a file. `overtoyou checkpoint save` makes one.",
  });
}

function matching({ checkpoints }: CheckpointListing, wanted: string) {
  const part = wanted.toLowerCase().replace(/\.md$/, "");
  const byName = checkpoints.filter(({ name }) => name.startsWith(part) || name.endsWith(part));
  const byTopic = checkpoints.filter(({ topic }) => topic.toLowerCase().includes(part));
  const topics = new Set(byTopic.map(({ topic }) => topic));
  const [only] = byName.length > 0 ? byName : byTopic;
  if (!only)
    throw new Failure("checkpoint-not-found", `"${wanted}" is neither a checkpoint of this project nor a file.`);
  if ((byName.length || topics.size) === 1) return only;
  throw new Failure("usage", `Several checkpoints match "${wanted}".`, {
    remedy: "Take the whole name from `overtoyou checkpoint list`.",
  });
}

async function ifFile(file: string, project: string, context: Context) {
  const stats = await stat(file).catch(ifMissing);
  return stats?.isFile() && (await import("../checkpoint/from-file.ts")).fromFile(file, stats, project, context);
}
