// The mechanical save: the checkpoint that a journal stands for.
import type { Context } from "../context.ts";
import { Failure, type FailureCode, systemCode } from "../errors.ts";
import { explain } from "../explain.ts";
import { withScratch } from "../scratch.ts";
import { compose, type Occasion } from "./compose.ts";
import { type Journal, type JournalEntry, sessionKey } from "./journal.ts";
import { openJournaled } from "./session-source.ts";
import { type Checkpoint, Shelf } from "./shelf.ts";

const UNREADABLE: FailureCode[] = ["session-not-found", "session-not-understood", "past-limit", "host-unavailable"];
const STILL_READING =
  "the session is still being read. In a moment `overtoyou checkpoint resume` will print the full one.";

/** All of it comes from the entry, so two processes that build from one entry make one checkpoint. */
const occasionOf = (entry: JournalEntry): Occasion => ({
  project: entry.project,
  created: entry.at,
  seed: `${sessionKey(entry)} ${entry.version}`,
  trigger: entry.trigger ?? "journal",
  owner: entry,
  given: entry.given,
});

/** Saves nothing for a session with no prompt. One that cannot be read gets a reduced checkpoint, and `failure` says why. */
export async function saveFromJournal(
  journal: Journal,
  entry: JournalEntry,
  outer: Context,
): Promise<{ checkpoint: Checkpoint | undefined; failure: Failure | undefined }> {
  const context = { ...outer, cwd: entry.project };
  const occasion = occasionOf(entry);
  let failure: Failure | undefined;
  const composed = await withScratch(context, async (scratch) =>
    compose({ ...occasion, session: await openJournaled(journal, entry, scratch, context) }, context),
  ).catch(async (error) => {
    context.signal?.throwIfAborted();
    // Anything but an unreadable session may pass, so the journal stays unsaved for another try.
    if (!(error instanceof Failure && UNREADABLE.includes(error.code)) && systemCode(error) !== "ENOENT") throw error;
    if (!entry.turned) return undefined;
    failure = await explain(error, context);
    return compose({ ...occasion, reduced: failure.message }, context);
  });
  const checkpoint = composed && Shelf.of(entry.project, context).add(composed);
  journal.markSaved(entry);
  return { checkpoint, failure };
}

/** A reduced checkpoint for now. It is dated just before the full one, which will supersede it. */
export async function saveStandIn(entry: JournalEntry, context: Context): Promise<Checkpoint | undefined> {
  const created = new Date(Date.parse(entry.at) - 1).toISOString();
  const standIn = await compose({ ...occasionOf(entry), created, reduced: STILL_READING }, context);
  return standIn && Shelf.of(entry.project, context).add(standIn);
}
