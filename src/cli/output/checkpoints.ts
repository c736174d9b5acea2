import type { CheckpointListing } from "../../engine/operations/list-checkpoints.ts";
import type { SavedCheckpoint } from "../../engine/operations/save-checkpoint.ts";
import { age, count, oneLine } from "../../engine/wording.ts";
import { bold, cyan, dim, green, lines, paragraphs, type Text, table, yellow } from "./text.ts";

const LENGTH = { branch: 24, topic: 48 };

export function savedText({ checkpoint, copy }: SavedCheckpoint): Text {
  const { name, topic, reduced, notesWritten, created } = checkpoint;
  return paragraphs(
    lines(
      [green("Saved"), " checkpoint ", cyan(name), `: ${topic}`],
      copy && `A copy to commit is at ${copy}. Read it first: redaction can miss a credential.`,
      reduced && yellow(`It has the notes and the repository but not the conversation: ${reduced}`),
      reduced && "To have it too, save again with --session ID. `overtoyou sessions` lists the ids.",
      notesWritten !== created && dim("No notes were given. --goal, --next and --note add what only you know."),
    ),
    [bold("You can start a fresh session now."), " If it does not open with this checkpoint, run there:"],
    `  overtoyou checkpoint resume ${name}`,
  );
}

export function checkpointTable({ project, checkpoints }: CheckpointListing, now: Date, all = false): Text {
  if (checkpoints.length === 0) return `The project at ${project} has no checkpoint.`;
  const shown = checkpoints.filter(({ state }) => all || state !== "superseded");
  const rows = shown.map(({ name, created, state, trigger, branch, topic, notesWritten }) => [
    cyan(name),
    age(created, now),
    (state === "waiting" ? green : dim)(state),
    [trigger, notesWritten && dim(", notes")],
    oneLine(String(branch ?? "-"), LENGTH.branch),
    oneLine(topic, LENGTH.topic),
  ]);
  const hidden = checkpoints.length - shown.length;
  return paragraphs(
    table([["NAME", "SAVED", "STATE", "TRIGGER", "BRANCH", "TOPIC"].map(bold), ...rows]),
    hidden > 0 && dim(`${count(hidden, "superseded checkpoint")} not shown; \`checkpoint list --all\` shows them.`),
  );
}
