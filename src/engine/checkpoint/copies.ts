// A journal's copy of a host's file. Each byte is written at the offset that it has in the original,
// so hooks that run at once write the same bytes to the same place and need no lock.
import { appendFileSync, closeSync, constants, fstatSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { OWNER_ONLY } from "../scratch.ts";
import { keyOf, makeParent, namesIn, unlessMissing } from "./state-files.ts";

const CHUNK_BYTES = 1 << 20;
/** How much of each end is compared to tell a file that grew from one that was rewritten. */
const PROBE_BYTES = 4096;
/** Of a file that is rewritten again and again, the first copy stays and this many of the latest. */
const LATER_COPIES = 3;
const COPY_NAME = /^\d{6}-\w+\.jsonl$/;

function using<T>(descriptor: number, work: (descriptor: number) => T): T {
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

const reading = <T>(file: string, work: (descriptor: number) => T): T | undefined =>
  unlessMissing(() => using(openSync(file, "r"), work));

function bytesAt(descriptor: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
}

/** Oldest first. There are several when the host moved to another file or rewrote one. */
export const copiesIn = (folder: string): string[] =>
  namesIn(folder, "files")
    .filter((name) => COPY_NAME.test(name))
    .map((name) => join(folder, name));

export const isCopyOf = (copy: string, file: string): boolean => copy.endsWith(`-${keyOf(file)}.jsonl`);

/** Whether the host's file still holds all that `copy` does. */
export function continues(file: string, copy: string): boolean {
  const endsMatch = (original: number, copied: number) => {
    const { size } = fstatSync(copied);
    const length = Math.min(size, PROBE_BYTES);
    return [0, size - length].every((start) => bytesAt(original, start, length).equals(bytesAt(copied, start, length)));
  };
  return reading(file, (original) => reading(copy, (copied) => endsMatch(original, copied))) ?? false;
}

function currentCopy(file: string, folder: string): string {
  const copies = copiesIn(folder);
  const latest = copies.at(-1);
  if (latest && isCopyOf(latest, file) && continues(file, latest)) return latest;
  for (const copy of copies.slice(1, 1 - LATER_COPIES)) rmSync(copy, { force: true });
  const number = latest ? Number.parseInt(latest.slice(folder.length + 1), 10) + 1 : 0;
  return join(folder, `${String(number).padStart(6, "0")}-${keyOf(file)}.jsonl`);
}

/** Copies what is new in `file`, and shows each piece to `observe`. With more than `maxBytes` to do it returns `false`. */
export function copyNewPart(
  file: string,
  folder: string,
  maxBytes: number,
  observe?: (piece: Buffer) => void,
): boolean {
  const copy = currentCopy(file, folder);
  makeParent(copy);
  const catchUp = (original: number, copied: number) => {
    let position = fstatSync(copied).size;
    const end = fstatSync(original).size;
    if (end - position > maxBytes) return false;
    while (position < end) {
      const piece = bytesAt(original, position, Math.min(CHUNK_BYTES, end - position));
      if (piece.length === 0) break;
      observe?.(piece);
      position += writeSync(copied, piece, 0, piece.length, position);
    }
    return true;
  };
  const openCopy = () => openSync(copy, constants.O_WRONLY | constants.O_CREAT, OWNER_ONLY.file);
  return reading(file, (original) => using(openCopy(), (copied) => catchUp(original, copied))) ?? true;
}

export const recordsFile = (folder: string): string => join(folder, "records.jsonl");

/** For a host with no file. Each batch starts a new line, in case the one before was torn. */
export function appendRecords(records: unknown[], folder: string): void {
  makeParent(recordsFile(folder));
  const lines = records.map((record) => `\n${JSON.stringify(record)}`);
  appendFileSync(recordsFile(folder), lines.join(""), { mode: OWNER_ONLY.file });
}
