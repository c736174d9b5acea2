import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compose, type Occasion } from "../checkpoint/compose.ts";
import { Journal, sessionKey } from "../checkpoint/journal.ts";
import { type Notes, writeNotes } from "../checkpoint/notes.ts";
import { readCheckout } from "../checkpoint/repository.ts";
import { type Checkpoint, checkpointText, Shelf } from "../checkpoint/shelf.ts";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { chooseSession, type SessionChoice } from "../hosts/choose.ts";
import type { SessionEntry } from "../hosts/host.ts";
import { readerOf } from "../hosts/index.ts";
import { projectRoot } from "../project.ts";
import { typedPath } from "../settings.ts";

export interface SaveCheckpointOptions extends Notes, Pick<SessionChoice, "session" | "host"> {
  topic?: string | undefined;
  /** A folder that also gets a dated copy. */
  out?: string | undefined;
}

export interface SavedCheckpoint {
  checkpoint: Checkpoint;
  path: string;
  /** The copy in `out`. */
  copy?: string | undefined;
}

const SLUG_LENGTH = 48;

/** Saves notes, the session's Digest and the state of the repository, for the same person's next session. */
export async function saveCheckpoint(options: SaveCheckpointOptions, context: Context): Promise<SavedCheckpoint> {
  const notes = writeNotes(options, context);
  const source = await findSource(options, context);
  const here = await projectRoot(context.cwd, context);
  const journal = source.session && Journal.following(here, sessionKey(source.session), context);
  const entry = journal?.read();
  const project = entry?.project ?? here;
  const occasion = { project, created: context.now().toISOString(), seed: randomUUID(), trigger: "manual" as const };
  const composed = await compose(
    { ...occasion, ...source, owner: source.session, given: entry?.given, notes, topic: options.topic },
    context,
  );
  if (!composed) throw new Failure("bug", "A manual checkpoint came out empty.");
  // The copy goes first, so that a folder that cannot be written leaves nothing half done.
  const copy = options.out ? await writeCopy(composed, typedPath(options.out, context)) : undefined;
  const shelf = Shelf.of(project, context);
  // Our own copy is no sign that the repository has moved.
  const tree = copy && composed.tree ? (await readCheckout(project, context))?.tree : composed.tree;
  const checkpoint = shelf.add({ ...composed, tree });
  if (entry) journal?.markSaved(entry);
  return { checkpoint, path: shelf.fileOf(checkpoint.name), copy };
}

/** Notes are worth saving even where their session cannot be told. A session that was named must be found. */
async function findSource(
  { session, host }: SaveCheckpointOptions,
  context: Context,
): Promise<Pick<Occasion, "session" | "suspects" | "reduced">> {
  const named = session?.trim() || undefined;
  try {
    return { session: await chooseSession({ session: named, host }, context) };
  } catch (error) {
    if (named || !(error instanceof Failure)) throw error;
    if (error.code === "session-not-found") return { reduced: "no session was found for this project." };
    if (error.code !== "session-ambiguous") throw error;
    const since = context.now().getTime() - context.limits.recentSessionMs;
    const recent = (error.details.sessions as SessionEntry[]).filter(({ modified }) => +new Date(modified) >= since);
    const opened = await Promise.allSettled(
      recent.map(async (each) => (await readerOf(each.host)).open(each, context)),
    );
    const suspects = opened.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    return { suspects, reduced: "it was not clear which of this project's sessions it is from." };
  }
}

/** Never overwrites: a second copy of one day and topic gets a number. */
async function writeCopy(checkpoint: Checkpoint, folder: string): Promise<string> {
  const words = checkpoint.topic.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["checkpoint"];
  const stem = `${checkpoint.created.slice(0, 10)}-${words.join("-").slice(0, SLUG_LENGTH).replace(/-$/, "")}`;
  await mkdir(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const file = join(folder, `${stem}${number > 1 ? `-${number}` : ""}.md`);
    try {
      await writeFile(file, checkpointText(checkpoint), { flag: "wx" });
      return file;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}
