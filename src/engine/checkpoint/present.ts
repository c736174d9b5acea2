// A checkpoint as a model or a person gets it. What is added here is counts, times and commit ids: nothing to redact.
import type { Context } from "../context.ts";
import { age } from "../wording.ts";
import { fitSections, frameWithin } from "./fit.ts";
import { describeMovement } from "./repository.ts";
import type { Checkpoint, Trigger } from "./shelf.ts";

const OCCASIONS: Record<Trigger, string> = {
  manual: "on request",
  compaction: "before a compaction",
  clear: "at /clear",
  exit: "as its session ended",
  disconnect: "as its host disconnected",
  journal: "from the journal of a session that crashed or is still open",
  file: "from a file",
};

/** Notes from the turn before a checkpoint are as current as it is. */
const FRESH_NOTES_MS = 10 * 60_000;

/** The checkpoint whole, after its age and how the repository has moved since. */
export async function introduce(checkpoint: Checkpoint, project: string, context: Context): Promise<string> {
  const { name, created, trigger, notesWritten, reduced } = checkpoint;
  const now = context.now();
  const areNotesOld = notesWritten && Date.parse(created) - Date.parse(notesWritten) > FRESH_NOTES_MS;
  const sentences = [
    `Checkpoint ${name}, saved ${age(created, now)} ${OCCASIONS[trigger] ?? ""}.`,
    await describeMovement(checkpoint, project, context),
    notesWritten && `Its notes were written ${age(notesWritten, now)}${areNotesOld ? " and may be out of date" : ""}.`,
    reduced && `It was built in a reduced form, without the conversation: ${reduced}`,
  ];
  return `${sentences.filter(Boolean).join(" ")}\n\n${checkpoint.body}`;
}

/** Framed for a model, within `budget` bytes. */
export async function present(
  checkpoint: Checkpoint,
  project: string,
  context: Context,
  budget = context.limits.injectedDigestBytes,
): Promise<string> {
  const text = await introduce(checkpoint, project, context);
  const pointer = `\n\`overtoyou checkpoint resume ${checkpoint.name}\` prints it whole.`;
  return frameWithin("checkpoint", budget, (room) =>
    Buffer.byteLength(text) <= room ? text : fitSections(text, room - pointer.length) + pointer,
  );
}
