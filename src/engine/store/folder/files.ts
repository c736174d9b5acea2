// Reading files that anyone may have put in the store, and that the sync client may not have downloaded.
import { closeSync, constants, lstatSync, openSync, readSync, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import pLimit from "p-limit";
import { CHUNK_BYTES } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { Failure, systemCode } from "../../errors.ts";

/** Should a file be swapped for a link or a FIFO after we looked at it, opening it neither follows nor waits. */
const READ_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export interface StoredFile {
  path: string;
  stats: Stats;
}

/** Uses `lstat`, since a folder's listing shows OneDrive's on-demand files as links. */
export function look(path: string): StoredFile | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && { path, stats };
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** False if nothing is there. A link or anything else in its place is refused. */
export function isPlainFolder(path: string): boolean {
  const stats = look(path)?.stats;
  if (!stats || stats.isDirectory()) return stats !== undefined;
  throw new Failure("unsafe-store-entry", `${path} is not a plain folder.`, {
    remedy: "Someone has put a link or a file in its place. Remove that from the store.",
  });
}

const notDownloaded = (path: string) => new Failure("still-arriving", `${path} has not been downloaded yet.`);
const notAFile = (path: string) => new Failure("unsafe-store-entry", `${path} is not a plain file.`);

/** Cloud drives fail a read in many ways, some with no name, so all but the errors that we know mean "not yet". */
export function unreadable(path: string, error: unknown): unknown {
  const code = systemCode(error);
  if (code === undefined) return error;
  if (code === "ELOOP") return notAFile(path);
  if (code !== "EACCES" && code !== "EPERM") return notDownloaded(path);
  return new Failure("store-unreachable", `You have no permission to read ${path}.`, {
    remedy: "Ask whoever owns it to let you read it.",
  });
}

/** A stalled read holds one of Node's four file threads, so no second one is begun on the same file. */
const stalled = new Set<string>();

async function patiently<Result>(path: string, read: () => Promise<Result>, context: Context): Promise<Result> {
  if (stalled.has(path)) throw notDownloaded(path);
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      stalled.add(path);
      reject(notDownloaded(path));
    }, context.limits.storeStallMs);
  });
  try {
    return await Promise.race([read().finally(() => stalled.delete(path)), timeout]);
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    clearTimeout(timer);
  }
}

/** A file's content, up to the size that it had when we looked. */
export async function* storedChunks({ path, stats }: StoredFile, context: Context): AsyncGenerator<Buffer> {
  if (!stats.isFile()) throw notAFile(path);
  const handle = await patiently(path, () => open(path, READ_FLAGS), context);
  try {
    for (let position = 0; position < stats.size;) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, stats.size - position));
      const { bytesRead } = await patiently(path, () => handle.read(buffer, 0, buffer.length, position), context);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    // Not awaited: closing waits for a stalled read.
    handle.close().catch(() => {});
  }
}

const downloads = pLimit(16);

/** The content of a marker or the like, or `undefined` if it is too large to be one. */
export async function readSmall(file: StoredFile, context: Context): Promise<Buffer | undefined> {
  const { path, stats } = file;
  if (!stats.isFile()) throw notAFile(path);
  if (stats.size > context.limits.markerBytes) return undefined;
  const atHand = readIfAtHand(file, context);
  if (atHand) return atHand;
  const download = async () => {
    const chunks: Buffer[] = [];
    for await (const chunk of storedChunks(file, context)) chunks.push(chunk);
    return Buffer.concat(chunks);
  };
  return patiently(path, () => downloads(download), context);
}

/** A small file that takes up disk space is no placeholder and cannot stall, so it is read in one go. */
export function readIfAtHand({ path, stats }: StoredFile, { limits }: Context): Buffer | undefined {
  if (!stats.isFile() || stats.size > limits.markerBytes || stats.blocks === 0) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, READ_FLAGS);
    const buffer = Buffer.allocUnsafe(stats.size);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
