// Exactly one gzip member. Node's own gunzip joins members, hides header fields and drops what follows a NUL.
import { promisify } from "node:util";
import { constants, crc32, createInflateRaw, deflateRaw, deflateRawSync, type InflateRaw } from "node:zlib";
import { Failure } from "../errors.ts";
import { ByteReader } from "./byte-reader.ts";
import { CHUNK_BYTES, type Chunks } from "./hashing.ts";

const MAGIC = Buffer.from([0x1f, 0x8b, 8]);
/** No optional field and no time. The two bytes after these name the level and the system, and mean nothing. */
const HEADER_START = Buffer.concat([MAGIC], 8);
const HEADER = Buffer.concat([HEADER_START, Buffer.from([0, 3])]);
const EMPTY_LAST_BLOCK = Buffer.from([3, 0]);
const TRAILER_BYTES = 8;
const BLOCKS_AT_ONCE = 4;
/** Level 6 makes a bundle a sixth smaller, and takes more than twice as long. */
const BLOCK_OPTIONS = { level: 1, memLevel: 9, chunkSize: CHUNK_BYTES / 2, finishFlush: constants.Z_SYNC_FLUSH };

function trailer(crc: number, length: number): Buffer {
  const bytes = Buffer.alloc(TRAILER_BYTES);
  bytes.writeUInt32LE(crc);
  bytes.writeUInt32LE(length % 2 ** 32, 4);
  return bytes;
}

/** Copies chunks into blocks that are each worth a trip to the thread pool. A block's memory is used again in turn. */
async function* inBlocks(chunks: Chunks): AsyncGenerator<Buffer> {
  const ring: Buffer[] = [];
  let block: Buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length;) {
      const piece = chunk.subarray(from, from + CHUNK_BYTES - filled);
      block.set(piece, filled);
      from += piece.length;
      filled += piece.length;
      if (filled < CHUNK_BYTES) continue;
      yield block;
      block = (ring.push(block) === BLOCKS_AT_ONCE && ring.shift()) || Buffer.allocUnsafe(CHUNK_BYTES);
      filled = 0;
    }
  }
  yield block.subarray(0, filled);
}

/**
 * Blocks are compressed side by side, off the main thread. Each ends on a byte boundary, so any may follow any. No
 * chunk is held on to, and `plain` is valid only until the next block is asked for.
 */
export async function* deflate(chunks: Chunks): AsyncGenerator<{ plain: Uint8Array; deflated: Buffer }> {
  const underWay = [];
  for await (const plain of inBlocks(chunks)) {
    // The last block has nothing to be made beside it.
    if (plain.length < CHUNK_BYTES) underWay.push({ plain, deflated: deflateRawSync(plain, BLOCK_OPTIONS) });
    else underWay.push(promisify(deflateRaw)(plain, BLOCK_OPTIONS).then((deflated) => ({ plain, deflated })));
    if (underWay.length === BLOCKS_AT_ONCE) yield* underWay.splice(0, 1);
  }
  yield* underWay;
}

export interface Part {
  plain: Chunks;
  /** What `deflate` has already made of it. */
  deflated?: Chunks;
}

export async function* gzip(parts: Iterable<Part>): AsyncGenerator<Uint8Array> {
  let crc = 0;
  let length = 0;
  const count = (plain: Uint8Array) => {
    crc = crc32(plain, crc);
    length += plain.length;
  };
  yield HEADER;
  for (const part of parts) {
    if (part.deflated) {
      for await (const plain of part.plain) count(plain);
      yield* part.deflated;
      continue;
    }
    for await (const { plain, deflated } of deflate(part.plain)) {
      count(plain);
      yield deflated;
    }
  }
  yield Buffer.concat([EMPTY_LAST_BLOCK, trailer(crc, length)]);
}

/** Inflates no faster than it is read, so whoever stops reading stops a bomb. */
export async function* gunzip(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const input = new ByteReader(source);
  checkHeader(await input.take(HEADER.length));
  const inflater = createInflateRaw({ chunkSize: CHUNK_BYTES });
  const fed = feed(input, inflater).catch((error) => inflater.destroy(error));
  let crc = 0;
  let length = 0;
  try {
    for await (const chunk of inflater) {
      crc = crc32(chunk, crc);
      length += chunk.length;
      yield chunk;
    }
  } catch (error) {
    throw isZlibError(error) ? damaged("compressed data is corrupt or cut short") : error;
  }
  await fed;
  if (!(await input.take(TRAILER_BYTES)).equals(trailer(crc, length))) throw damaged("checksum is wrong");
  await input.expectEnd();
}

const damaged = (fault: string) => new Failure("damaged-bundle", `The bundle's ${fault}.`);
const isZlibError = (error: unknown) => String((error as NodeJS.ErrnoException).code).startsWith("Z_");

function checkHeader(header: Buffer): void {
  if (header.indexOf(MAGIC) !== 0) throw new Failure("damaged-bundle", "This is not a bundle: it is not a gzip file.");
  if (header.indexOf(HEADER_START) !== 0) {
    throw new Failure("not-canonical", "The bundle's gzip header holds a name, a comment, a time or other data.");
  }
}

/** Feeds the inflater until its stream ends, and leaves what it did not use in `input`. */
async function feed(input: ByteReader, inflater: InflateRaw): Promise<void> {
  for await (const chunk of input.rest()) {
    const before = inflater.bytesWritten;
    await new Promise((written) => inflater.write(chunk, written));
    const unused = chunk.subarray(inflater.bytesWritten - before);
    if (unused.length > 0) return input.putBack(unused);
  }
  inflater.end();
}
