// The one way that a checkpoint is made, whatever asked for it.

import type { Context } from "../context.ts";
import { isFiller } from "../digest/cues.ts";
import { readFrontMatter } from "../digest/front-matter.ts";
import { inline } from "../digest/quoting.ts";
import { Failure } from "../errors.ts";
import { unframe } from "../frame.ts";
import { stringsOf } from "../hosts/fields.ts";
import type { OpenSession } from "../hosts/host.ts";
import { digestSession } from "../operations/digest-session.ts";
import { redactedDigest } from "../operations/distil.ts";
import type { Item } from "../transcript/items.ts";
import { userRedactor } from "../user-redactor.ts";
import { inert, oneLine } from "../wording.ts";
import { type SessionName, sessionKey } from "./journal.ts";
import { traceLineage } from "./lineage.ts";
import { goalIn, notesSection } from "./notes.ts";
import { CHECKPOINT_NAME, type Checkpoint, LENGTH, nameCheckpoint, type Trigger } from "./shelf.ts";
import { snapshotSection, takeSnapshot } from "./snapshot.ts";

/** Kept free for the frame and for what is said as a checkpoint is injected. */
const INTRODUCTION_BYTES = 900;
/** Long notes are cut at injection before the Digest falls below this share of the budget. */
const LEAST_DIGEST_SHARE = 0.4;

export interface Occasion {
  project: string;
  created: string;
  seed: string;
  trigger: Trigger;
  owner?: SessionName | undefined;
  session?: OpenSession | undefined;
  /** Sessions that it may be from. They only teach the redactor their values. */
  suspects?: OpenSession[] | undefined;
  given?: string | undefined;
  notes?: string | undefined;
  topic?: string | undefined;
  reduced?: string | undefined;
}

/** `undefined` for a session in which nothing happened, unless there are notes. */
export async function compose(occasion: Occasion, context: Context): Promise<Checkpoint | undefined> {
  const { project, created, trigger, owner } = occasion;
  const snapshot = await takeSnapshot(project, context).catch(ifGitFailed);
  const raw = { notes: occasion.notes, topic: occasion.topic, reduced: occasion.reduced, names: snapshot?.names };
  const given = new Set([occasion.given]);
  const read = occasion.session && (await readSession(occasion.session, raw, given, project, context));
  if (read?.isEmpty && trigger !== "manual") return undefined;

  const redactor = read?.redactor ?? (await redactorWithout(occasion, raw, context));
  const shown = await redactor.redactJson(raw, "notes");
  const session = owner && sessionKey(owner);
  const lineage = traceLineage({ project, session, given: [...given], isNoted: Boolean(shown.notes) }, context);
  const notes = shown.notes ? { text: shown.notes, written: created } : lineage.notes;
  const stated = goalIn(shown.notes ?? "") ?? lineage.goal ?? read?.facts.goal?.text;
  const goal = stated && !isFiller(stated) ? oneLine(stated, LENGTH.goal) : undefined;
  const earlierGoals = lineage.earlierGoals.filter((earlier) => earlier !== goal);

  const sections = [
    notes && notesSection(notes.text, notes.written),
    earlierGoals.length > 0 &&
      `# Goals of the sessions that led here\n\n${earlierGoals.map((each, index) => `${index + 1}. ${inline(each)}`).join("\n")}`,
    !read && !shown.notes && goal && `# Goal\n\n${inline(goal)}`,
  ].filter((section) => typeof section === "string");
  const repository = snapshotSection(snapshot && shown.names && { ...snapshot, names: shown.names }, read?.facts);
  if (read && !read.isEmpty) {
    const budget = context.limits.injectedDigestBytes;
    const room = budget - INTRODUCTION_BYTES - Buffer.byteLength(sections.join() + repository);
    const digest = await redactedDigest(read.source, redactor, Math.max(room, budget * LEAST_DIGEST_SHARE));
    sections.push(readFrontMatter(digest).body.trim());
  }

  const topic = shown.topic?.trim() || lineage.topic || goal || earlierGoals.at(-1) || read?.info.title || notes?.text;
  // Cutting and joining can make a credential of two harmless halves, so the finished text is scanned again.
  const written = await redactor.redactJson({
    topic: oneLine((topic || "Untitled").replace(/^#+ /gm, ""), LENGTH.topic),
    branch: shown.names?.branch,
    goal,
    earlierGoals: earlierGoals.join("\n") || undefined,
    reduced: shown.reduced && oneLine(shown.reduced, LENGTH.goal),
    body: inert(`${[...sections, repository].join("\n\n")}\n`),
  });
  const { commit, tree } = snapshot ?? {};
  const header = { name: nameCheckpoint(created, occasion.seed), created, trigger, restored: false as const };
  return { ...header, host: owner?.host, session, commit, tree, notesWritten: notes?.written, ...written };
}

/** A broken repository must not cost the notes or the conversation. */
function ifGitFailed(error: unknown): undefined {
  if (error instanceof Failure && error.code === "git-failed") return undefined;
  throw error;
}

/** Reads it as a hand-off would. `ownText` teaches the redactor too, and `given` gains each checkpoint that it resumed. */
async function readSession(
  session: OpenSession,
  ownText: object,
  given: Set<string | undefined>,
  project: string,
  context: Context,
) {
  let hasCalls = false;
  function notice(item: Item): void {
    hasCalls ||= "event" in item && item.event.type === "call";
    if ("event" in item && item.event.type === "result" && item.event.output.includes("<overtoyou-checkpoint>")) {
      for (const text of unframe("checkpoint", item.event.output).inside) given.add(CHECKPOINT_NAME.exec(text)?.[0]);
    }
  }
  async function* items(): AsyncGenerator<Item[]> {
    for await (const batch of session.items()) {
      batch.forEach(notice);
      yield batch;
    }
    yield [{ unsent: stringsOf(ownText) }];
  }
  const read = await digestSession({ session: { ...session, items }, project }, context);
  // A file can begin in the middle of a turn, and then holds work but no prompt.
  return { ...read, isEmpty: read.info.turns === 0 && !hasCalls };
}

async function redactorWithout({ project, suspects = [] }: Occasion, ownText: object, context: Context) {
  const redactor = await userRedactor(project, context);
  await redactor.learn(stringsOf(ownText));
  for (const suspect of suspects) {
    for await (const items of suspect.items()) {
      for (const item of items) await redactor.learn("unsent" in item ? item.unsent : stringsOf(item));
    }
  }
  return redactor;
}
