// PDF.js inflates a stream whole and takes no limit, so the streams are measured before it sees them.
import { constants, createInflateRaw, inflateSync } from "node:zlib";
import { type Allowance, Unreadable } from "./container.ts";

const STREAM_START = /(?<!end)stream\r?\n?/g;
const DICTIONARY_BYTES = 1024;
const PICTURE = /\/Subtype\s*\/Image\b/;
const FILE = /\/Type\s*\/EmbeddedFile\b/;
const ZLIB_HEADER_BYTES = 2;

const isZlib = (bytes: Buffer): boolean =>
  bytes.length > ZLIB_HEADER_BYTES && (bytes.readUInt8() & 0x0f) === 8 && bytes.readUInt16BE() % 31 === 0;

/** Each stream's dictionary, and the bytes from the start of its data to the end of the file. */
function* streamsOf(pdf: Buffer): Generator<{ dictionary: string; rest: Buffer }> {
  const text = pdf.toString("latin1");
  for (const { 0: keyword, index } of text.matchAll(STREAM_START)) {
    const before = text.slice(Math.max(0, index - DICTIONARY_BYTES), index);
    yield { dictionary: before.slice(before.lastIndexOf("obj") + 1), rest: pdf.subarray(index + keyword.length) };
  }
}

/** Pictures are passed over: PDF.js is told not to decode them, and a deck of screenshots inflates to gigabytes. */
export async function measureStreams(pdf: Buffer, allowance: Allowance): Promise<void> {
  for (const { dictionary, rest } of streamsOf(pdf)) {
    if (PICTURE.test(dictionary)) continue;
    for (let data = rest; isZlib(data);) data = await measure(data, allowance);
  }
}

/** The deflated files in a PDF whose streams were measured, whether or not anything lists them. */
export function* deflatedFiles(pdf: Buffer): Generator<Buffer> {
  for (const { dictionary, rest } of streamsOf(pdf)) {
    if (FILE.test(dictionary) && !PICTURE.test(dictionary) && isZlib(rest))
      yield inflateSync(rest, { finishFlush: constants.Z_SYNC_FLUSH });
  }
}

/** Keeps what it inflates only if that is compressed again. */
async function measure(data: Buffer, allowance: Allowance): Promise<Buffer> {
  allowance.member();
  const inflater = createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH });
  const kept: Buffer[] = [];
  let isNested: boolean | undefined;
  try {
    for await (const chunk of inflater.end(data.subarray(ZLIB_HEADER_BYTES)) as AsyncIterable<Buffer>) {
      allowance.inflate(chunk.length);
      isNested ??= isZlib(chunk);
      if (isNested) kept.push(chunk);
    }
  } catch (error) {
    // Whether a damaged stream matters is for PDF.js to say.
    if (error instanceof Unreadable) throw error;
  }
  return Buffer.concat(kept);
}
