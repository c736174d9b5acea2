import { createHash, type Hash } from "node:crypto";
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

/** Hashes `chunks` while `consume` works on each. */
export async function measure(chunks: Chunks, consume?: (chunk: Uint8Array) => Promise<void>): Promise<Measure> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of chunks) {
    const consumed = consume?.(chunk);
    size += chunk.length;
    hash.update(chunk);
    await consumed;
  }
  return { size, sha256: hash.digest("hex") };
}

/** Writes a new owner-only file. */
export async function writeMeasured(file: string, chunks: Chunks): Promise<Measure> {
  const handle = await open(file, "wx", OWNER_ONLY.file);
  try {
    return await measure(chunks, (chunk) => handle.writeFile(chunk));
  } finally {
    await handle.close();
  }
}

export const sameContent = (one: Measure, other: Measure): boolean =>
  one.size === other.size && one.sha256 === other.sha256;

/** The content of a file of our own. `size` only keeps a small file from taking a large buffer. */
export async function* fileChunks(file: string, size = CHUNK_BYTES): AsyncGenerator<Buffer> {
  const handle = await open(file);
  yield* handle.createReadStream({ highWaterMark: Math.min(size + 1, CHUNK_BYTES) });
}
