import { createHash, type Hash } from "node:crypto";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { OWNER_ONLY } from "../scratch.ts";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Measure {
  size: number;
  sha256: string;
}

/** How much is read, hashed or compressed at a time. */
export const CHUNK_BYTES = 1 << 20;

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

/** Passes `chunks` on, adding each to `hash`. */
export async function* hashing<Chunk extends Uint8Array>(
  chunks: Iterable<Chunk> | AsyncIterable<Chunk>,
  hash: Hash,
): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

export async function measure(chunks: Chunks): Promise<Measure> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    hash.update(chunk);
  }
  return { size, sha256: hash.digest("hex") };
}

/**
 * Passes `items` on, writing the bytes of each to a new owner-only file. The file is on the local disk and one of
 * up to thousands, so a trip to the thread pool would cost more than each call.
 */
export async function* writing<Item>(
  file: string,
  items: Iterable<Item> | AsyncIterable<Item>,
  bytesOf: (item: Item) => Uint8Array,
): AsyncGenerator<Item> {
  const descriptor = openSync(file, "wx", OWNER_ONLY.file);
  try {
    for await (const item of items) {
      writeFileSync(descriptor, bytesOf(item));
      yield item;
    }
  } finally {
    closeSync(descriptor);
  }
}

export const writeMeasured = (file: string, chunks: Chunks): Promise<Measure> =>
  measure(writing(file, chunks, (chunk) => chunk));

export const sameContent = (one: Measure, other: Measure): boolean =>
  one.size === other.size && one.sha256 === other.sha256;

/**
 * The content of a file of our own. Each chunk is valid only until the next is asked for, since every new buffer hastens
 * a full collection. A file whose `size` is known to be small is read in one go.
 */
export async function* lentChunks(file: string, size = CHUNK_BYTES): AsyncGenerator<Buffer> {
  if (size < CHUNK_BYTES) return yield readFileSync(file);
  await using handle = await open(file);
  // The next chunk is read while this one is used.
  let next = handle.read(Buffer.allocUnsafe(CHUNK_BYTES));
  for (let spare = Buffer.allocUnsafe(CHUNK_BYTES); ;) {
    const { buffer, bytesRead } = await next;
    if (bytesRead === 0) return;
    next = handle.read(spare);
    // A reader that stops here never awaits it.
    next.catch(() => {});
    spare = buffer;
    yield buffer.subarray(0, bytesRead);
  }
}

/** The same, for a reader that holds on to its chunks. */
export async function* fileChunks(file: string, size?: number): AsyncGenerator<Buffer> {
  for await (const chunk of lentChunks(file, size)) yield Buffer.from(chunk);
}
