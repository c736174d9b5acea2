import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { decodeText } from "../text.ts";
import { isObject, type JsonObject } from "../transcript/lines.ts";
import { size } from "../wording.ts";

// Listing is synchronous: thousands of small reads cost several times more through the thread pool.

/** For files that come and go while we look: what cannot be read is not there. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** The full paths of what a folder holds, sorted; none if it is not a readable folder. */
export const children = (folder: string): string[] =>
  (unlessUnreadable(() => readdirSync(folder)) ?? []).sort().map((name) => join(folder, name));

export function fileFacts(file: string): { modified: Date; bytes: number } | undefined {
  const stats = unlessUnreadable(() => statSync(file));
  return stats?.isFile() ? { modified: stats.mtime, bytes: stats.size } : undefined;
}

/** Up to `length` bytes of a file, from byte `start`. */
export function readBytes(file: string, start: number, length: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, Math.max(0, start)));
  } finally {
    closeSync(descriptor);
  }
}

export const readPart = (file: string, start: number, length: number): string =>
  decodeText(readBytes(file, start, length));

/** The whole records in a piece of JSON Lines, parsed as they are asked for. */
export function* recordsIn(part: string): Generator<JsonObject> {
  for (const line of part.split("\n")) {
    try {
      const record: unknown = line.trimEnd().endsWith("}") && JSON.parse(line);
      if (isObject(record)) yield record;
    } catch {
      // The piece begins or ends inside this line.
    }
  }
}

export function checkSessionSize(bytes: number, { limits }: Context): void {
  if (bytes <= limits.sessionBytes) return;
  throw new Failure("past-limit", `The session is ${size(bytes)}, and the limit is ${size(limits.sessionBytes)}.`, {
    remedy: "Continue the work in a new session, and hand that one off.",
  });
}

/** The plain file at `path` under a session's own folder, reached through no link. A record can name any file. */
export function sideFile(folder: string, ...path: string[]): string | undefined {
  if (path.some((name) => name !== basename(name) || name === "..")) return undefined;
  try {
    const expected = join(realpathSync.native(dirname(folder)), basename(folder), ...path);
    return realpathSync.native(expected) === expected && statSync(expected).isFile() ? expected : undefined;
  } catch {
    return undefined;
  }
}

/** The text of a side file, unless it is missing, elsewhere or larger than one record may be. */
export function readSideFile(folder: string, path: string[], context: Context): string | undefined {
  const file = sideFile(folder, ...path);
  if (!file || (fileFacts(file)?.bytes ?? 0) > context.limits.recordBytes) return undefined;
  return unlessUnreadable(() => decodeText(readFileSync(file)));
}
