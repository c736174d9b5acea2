import { resolve } from "node:path";
import type { Context } from "../context.ts";
import type { HookContract, HookEvent } from "../hosts/hook-contract.ts";
import { appendRecords, copyNewPart, recordsFile } from "./copies.ts";
import type { Caller } from "./jobs.ts";
import type { Journal, JournalEntry } from "./journal.ts";
import type { Trigger } from "./shelf.ts";
import { versionOf } from "./version.ts";

/** One run of a hook, once its session is known. */
export interface Visit {
  event: HookEvent;
  contract: HookContract;
  journal: Journal;
  /** The journal's entry as the hook found it, or a new one. */
  entry: JournalEntry;
  caller: Caller;
}

/** Appends the new part of the session to its journal. `behind` means that it was too much to copy here. */
export function record(
  { event, contract, journal, entry }: Visit,
  trigger: Trigger,
  context: Context,
): { entry: JournalEntry; behind: boolean } {
  const at = context.now().toISOString();
  const file = event.file ? resolve(context.cwd, event.file) : entry.file;
  const mark = entry.turned ? contract.compactionMark : undefined;
  let { owed } = entry;
  let behind = false;

  if (event.records?.length) appendRecords(event.records, journal.folder);
  let version = versionOf(file ?? recordsFile(journal.folder));
  if (file && version) {
    behind = !copyNewPart(file, journal.folder, context.limits.journalInlineBytes, (piece) => {
      if (mark && piece.includes(mark)) owed = true;
    });
  }
  // With nothing to look at, each event but a prompt is taken as a change, and the host is asked later.
  version ??= file || event.moment === "prompt" ? entry.version : at;

  const isRepeat = version === entry.version && trigger === entry.trigger;
  const ended = event.moment === "end";
  const turned = entry.turned || event.moment === "turn" || trigger === "compaction";
  return { entry: { ...entry, file, version, trigger, turned, ended, owed, at: isRepeat ? entry.at : at }, behind };
}
