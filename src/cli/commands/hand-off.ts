import { type Command, Option } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import type { SessionEntry } from "../../engine/hosts/host.ts";
import {
  type DryRun,
  dryRun,
  type HandOffOptions,
  handOff,
  handOffByConnector,
} from "../../engine/operations/hand-off.ts";
import { userRedactor } from "../../engine/user-redactor.ts";
import { age, shellWord } from "../../engine/wording.ts";
import { action, examples, type Report, repeated } from "../action.ts";
import { readNote } from "../input.ts";
import { styledDigest } from "../output/digest.ts";
import { dryRunText, handOffText } from "../output/hand-off.ts";
import { choose } from "../output/questions.ts";
import { notice } from "../output/terminal.ts";
import { yellow } from "../output/text.ts";
import { settingsOptions, storeOption } from "../settings.ts";
import { tuneForScanning } from "../tuning.ts";

interface Flags extends Omit<HandOffOptions, "until" | "artifacts"> {
  artifact?: string[];
  noteFile?: string;
  until?: string;
  connector?: boolean;
  dryRun?: boolean;
  out?: string;
}

/** Enough of the id to tell a changed bundle from the same one. */
const EXPECTED_LENGTH = 12;

export default function define(command: Command): void {
  command
    .option(
      "--session <id|file>",
      "the session to send (default: the one that this runs in, or this project's only recent one)",
    )
    .option("--artifact <path>", "a file or folder to send byte for byte (repeatable)", repeated)
    .option("--note <text>", 'a note for the receiver; "-" reads it from stdin')
    .addOption(new Option("--note-file <file>", "read the note from a file").conflicts("note"))
    .option("--to <name>", "only this person can read it (repeatable)", repeated)
    .option("--accept-key", "accept a reader's changed or added key")
    .option("--expires <span>", "refuse pick-ups after this long, such as 14d")
    .option("--digest-only", "leave tool calls and their output at home")
    .option("--no-code", "send no commits and no uncommitted changes")
    .option("--include <glob>", "also send these untracked files (repeatable)", repeated)
    .option("--exclude <glob>", "leave these files' changes out (repeatable)", repeated)
    .option("--allow <path>", "let one refused file through after a false alarm (repeatable)", repeated)
    .option("--dry-run", "show what would travel, and send nothing")
    .option("--out <folder>", "with --dry-run, write what would travel there")
    .option("--until <event>", "stop after this event; a dry run prints its number")
    .option("--expect <id>", "send only if the bundle has this id; a dry run prints it")
    .addOption(
      new Option("--connector", "pack it for an agent that calls a store service's tools").conflicts("dryRun"),
    );
  storeOption(command);
  examples(
    command,
    "hand-off --dry-run",
    'hand-off --note "Only the refund test still fails" --artifact notes.md',
    "hand-off --to bea --expires 14d",
  );
  action<Flags>(command, async ({ options: flags, context, interactive }) => {
    if (flags.out !== undefined && !flags.dryRun)
      throw new Failure("usage", "--out goes with --dry-run.", { remedy: "Add --dry-run, or leave --out out." });
    const noteFile = flags.note === "-" ? "-" : flags.noteFile;
    const options = {
      ...flags,
      ...settingsOptions(flags),
      artifacts: flags.artifact,
      note: noteFile === undefined ? flags.note : await readNote(noteFile, context),
      until: flags.until === undefined ? undefined : Number(flags.until),
      pick: interactive ? (sessions: SessionEntry[]) => pickSession(sessions, context) : undefined,
    };
    await tuneForScanning();
    if (flags.dryRun) return reportDryRun(await dryRun(options, context), flags, options.note, context);
    const result = await (flags.connector ? handOffByConnector : handOff)(options, context);
    for (const line of result.notices) notice(yellow(line));
    if (!("next" in result)) return { json: result, text: handOffText(result, context.now()) };
    return {
      json: result,
      text: `Packed, and not sent yet. Call ${result.next.tool} with: ${JSON.stringify(result.next.arguments)}`,
    };
  });
}

function pickSession(sessions: SessionEntry[], context: Context): Promise<SessionEntry> {
  const choices = sessions.map((value) => ({
    value,
    label: `${value.title ?? value.id} (${value.host}, ${age(value.modified, context.now())})`,
  }));
  return choose("Which session do you want to hand off?", choices);
}

async function reportDryRun(
  result: DryRun,
  flags: Flags,
  typedNote: string | undefined,
  context: Context,
): Promise<Report> {
  for (const line of result.notices) notice(yellow(line));
  const command = result.failure ? undefined : await commandToSend(result, flags, typedNote, context);
  const { failure, ...shown } = result;
  const digest = process.stdout.isTTY ? styledDigest(result.digest) : result.digest.trimEnd();
  return { json: { ...shown, dryRun: true, command }, text: dryRunText(result, digest, command), failure };
}

async function commandToSend(
  result: DryRun,
  flags: Flags,
  typedNote: string | undefined,
  context: Context,
): Promise<string> {
  // A note that held a credential is printed as it travels. That makes another bundle, with another id.
  const fromFile = flags.noteFile !== undefined && flags.noteFile !== "-";
  const sameNote = fromFile || !result.note?.includes("[redacted:") || result.note === typedNote;
  const given: Record<string, string | string[] | boolean | undefined> = {
    session: flags.session || result.session.id,
    artifact: flags.artifact,
    ...(fromFile ? { "note-file": flags.noteFile } : { note: result.note }),
    to: flags.to,
    "accept-key": flags.acceptKey,
    expires: flags.expires,
    "digest-only": flags.digestOnly,
    "no-code": flags.code === false,
    include: flags.include,
    exclude: flags.exclude,
    allow: flags.allow,
    store: flags.store,
    until: String(result.session.events),
    expect: sameNote && result.id.slice(0, EXPECTED_LENGTH),
  };
  const redactor = await userRedactor(context.cwd, context);
  const words = ["overtoyou", "hand-off"];
  for (const [flag, value] of Object.entries(given)) {
    for (const each of [value || []].flat()) {
      words.push(`--${flag}`);
      // One at a time: after "--session", an id would pass for a credential.
      if (each !== true) words.push(shellWord(await redactor.redact(each), context.platform));
    }
  }
  return words.join(" ");
}
