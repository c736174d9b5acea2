import type { Command } from "commander";
import type { Checkpoint } from "../../engine/checkpoint/shelf.ts";
import type { Context } from "../../engine/context.ts";
import { action, examples, repeated } from "../action.ts";
import { readInput } from "../hooks/input.ts";
import { checkpointTable, savedText } from "../output/checkpoints.ts";

interface SaveFlags {
  topic?: string;
  goal?: string;
  decision?: string[];
  failed?: string[];
  next?: string[];
  question?: string[];
  note?: string;
  noteFile?: string;
  session?: string;
  out?: string;
}

const headerOf = <Each extends Checkpoint>({ body: _, ...header }: Each) => header;

export default function define(command: Command): void {
  examples(command, 'checkpoint save --goal "Round prices" --next "Fix the VAT test"', "checkpoint list");
  defineSave(command.command("save").description("Save your notes, the session's Digest and the repository's state"));
  defineList(command.command("list").description("Show this project's checkpoints"));
  defineResume(command.command("resume").description("Print a checkpoint and archive it as restored"));
}

function defineSave(command: Command): void {
  command
    .option("--topic <text>", "a few words for the list")
    .option("--goal <text>", "what the work is for")
    .option("--decision <text>", "a decision and its reason (repeatable)", repeated)
    .option("--failed <text>", "an approach that failed, and why (repeatable)", repeated)
    .option("--next <text>", "a next step (repeatable)", repeated)
    .option("--question <text>", "an open question (repeatable)", repeated)
    .option("--note <text>", "notes in any form")
    .option("--note-file <file>", "notes from a Markdown file, or from stdin with -")
    .option("--session <id|file>", "the session, if it is not the current one")
    .option("--out <dir>", "also write a dated copy there, to commit");
  examples(
    command,
    'checkpoint save --goal "Round prices" --failed "toFixed: loses cents" --next "Fix the VAT test"',
    "checkpoint save --note-file notes.md --out docs/handoffs",
  );
  action<SaveFlags>(command, async ({ options, context }) => {
    const { saveCheckpoint } = await import("../../engine/operations/save-checkpoint.ts");
    const { decision: decisions, failed: failedApproaches, next: nextSteps, question: openQuestions } = options;
    const note = await readNotes(options, context);
    const notes = { decisions, failedApproaches, nextSteps, openQuestions, note };
    const saved = await saveCheckpoint({ ...options, ...notes }, context);
    return { json: { ...headerOf(saved.checkpoint), path: saved.path, copy: saved.copy }, text: savedText(saved) };
  });
}

async function readNotes({ note, noteFile, goal }: SaveFlags, context: Context): Promise<string> {
  const { readNote } = await import("../input.ts");
  const file = note === "-" ? "-" : noteFile;
  if (file) return [note === "-" ? "" : note, await readNote(file, context)].join("\n\n");
  if (note || goal || process.stdin.isTTY) return note ?? "";
  // Notes that are piped in count without the flag too. An agent's shell may leave stdin open and silent.
  const { hookInputMs: quietMs, noteBytes } = context.limits;
  const { decodeText } = await import("../../engine/text.ts");
  return decodeText(await readInput(process.stdin, { quietMs, maxBytes: 2 * noteBytes }));
}

function defineList(command: Command): void {
  command.option("--all", "also those that a later one of the same session supersedes");
  examples(command, "checkpoint list", "checkpoint list --json");
  action<{ all?: boolean }>(command, async ({ options, context }) => {
    const { listCheckpoints } = await import("../../engine/operations/list-checkpoints.ts");
    const listing = await listCheckpoints(context);
    const json = { ...listing, checkpoints: listing.checkpoints.map(headerOf) };
    return { json, text: checkpointTable(listing, context.now(), options.all) };
  });
}

function defineResume(command: Command): void {
  command.argument("[name|file]", "a name or words from the topic, or any Markdown file; else the latest waiting");
  examples(command, "checkpoint resume", 'checkpoint resume "VAT"', "checkpoint resume docs/handoffs/notes.md");
  action(command, async ({ args: [name], context }) => {
    const { resumeCheckpoint } = await import("../../engine/operations/resume-checkpoint.ts");
    const { introduce } = await import("../../engine/checkpoint/present.ts");
    const { project, checkpoint, path } = await resumeCheckpoint({ name }, context);
    const whole = await introduce(checkpoint, project, context);
    // A pipe is most likely a model's, and the frame keeps the checkpoint out of a later hand-off.
    const text = process.stdout.isTTY
      ? (await import("../output/digest.ts")).styledDigest(whole.replace(/^<!--.*-->\n+/m, ""))
      : (await import("../../engine/frame.ts")).frame("checkpoint", whole);
    return { json: { ...headerOf(checkpoint), path, text: whole }, text };
  });
}
