// Hooks run on every turn and touch a few small files, so these calls are synchronous: that is the quicker way.
import { createHash } from "node:crypto";
import { linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { ifMissing, systemCode } from "../errors.ts";
import { OWNER_ONLY } from "../scratch.ts";

/** The version of checkpoints and of the journal's own records. */
export const FORMAT = 1;

/** A name for any path or id, safe as part of a file's name. */
export const keyOf = (...parts: string[]): string =>
  createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 16);

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ifMissing(error);
  }
}

/** Links are never followed, so only what really lies in our folder is loaded. */
export const namesIn = (folder: string, kind: "files" | "folders"): string[] =>
  (unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => (kind === "files" ? entry.isFile() : entry.isDirectory()))
    .map(({ name }) => name)
    .sort();

export const makeParent = (file: string): unknown =>
  mkdirSync(dirname(file), { recursive: true, mode: OWNER_ONLY.folder });

function writeBeside(file: string, text: string, putInPlace: (draft: string, file: string) => void): void {
  const draft = `${file}.${process.pid}.draft`;
  makeParent(file);
  try {
    writeFileSync(draft, text, { mode: OWNER_ONLY.file });
    putInPlace(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export const replaceFile = (file: string, text: string): void => writeBeside(file, text, renameSync);

/** Writes the file whole unless it exists. Of several processes that try at once, one gets `true`. */
export function createFile(file: string, text = ""): boolean {
  try {
    writeBeside(file, text, linkSync);
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
}

export const writeState = (file: string, state: object): void =>
  replaceFile(file, `${JSON.stringify({ format: FORMAT, ...state })}\n`);

/** A record that is missing, damaged or of another format reads as absent: the next hook writes it anew. */
export function readState<State>(file: string): State | undefined {
  const text = unlessMissing(() => readFileSync(file, "utf8"));
  try {
    const { format, ...state } = JSON.parse(text ?? "{}");
    return format === FORMAT ? state : undefined;
  } catch {
    return undefined;
  }
}
