// This machine's notes of the publications that it has begun. Another machine's unfinished one may still be arriving,
// so only these may be cleared away.
import { rmdirSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { z } from "zod";
import type { Context } from "../../context.ts";
import { ifMissing } from "../../errors.ts";
import { encodeStored, FORMAT, parseStored } from "../../formats.ts";
import { isRunning, makePrivateFolder, OWNER_ONLY } from "../../scratch.ts";
import { removeInside, temporaryName } from "./write.ts";

const noteSchema = z.object({ format: z.literal(FORMAT), path: z.string(), pid: z.int().positive().optional() });

/** A note is named after the temporary file that its publisher uses. */
export interface Begun {
  path: string;
  temporary: string;
}

const notesFolder = (context: Context) => join(context.stateFolder, "begun");

/** Runs `work` on the publication at `path`. The note of it stays unless the work succeeds. */
export async function beginning<Result>(
  path: string,
  context: Context,
  work: (temporary: string) => Promise<Result>,
): Promise<Result> {
  const temporary = temporaryName();
  const file = join(await makePrivateFolder(notesFolder(context)), temporary);
  await writeFile(file, encodeStored({ path, pid: process.pid }), { mode: OWNER_ONLY.file });
  const forget = onExit(() => removeIfEmpty(path), { alwaysLast: true });
  try {
    const result = await work(temporary);
    await rm(file, { force: true });
    return result;
  } catch (error) {
    // A server lives on after a failure, so its process id no longer means that the work goes on.
    await writeFile(file, encodeStored({ path })).catch(() => {});
    removeIfEmpty(path);
    throw error;
  } finally {
    forget();
  }
}

/** Everyone would see an empty folder as a publication that is still arriving. */
function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {}
}

/** The publications that this machine began and that no process here is still working on. */
export async function abandoned(context: Context): Promise<Begun[]> {
  const notes = [];
  for (const temporary of (await readdir(notesFolder(context)).catch(ifMissing)) ?? []) {
    const bytes = await readFile(join(notesFolder(context), temporary)).catch(ifMissing);
    const note = bytes && parseStored(bytes, noteSchema, "This machine's note of a hand-off");
    if (note) notes.push({ path: note.path, temporary, running: note.pid !== undefined && isRunning(note.pid) });
  }
  const underWay = new Set(notes.filter(({ running }) => running).map(({ path }) => path));
  return notes.filter(({ path }) => !underWay.has(path));
}

/** Removes the temporary file that a killed publisher left, and then the note. */
export async function clearAway({ path, temporary }: Begun, context: Context): Promise<void> {
  await removeInside(path, temporary);
  await rm(join(notesFolder(context), temporary), { force: true });
}
