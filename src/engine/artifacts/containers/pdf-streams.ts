// PDF.js inflates a stream whole and takes no limit, so the streams are measured before it sees them.
import { constants, createInflateRaw } from "node:zlib";
import { type Allowance, Unreadable } from "./container.ts";

const STREAM_START = /(?<!end)stream\r?\n?/g;
const DICTIONARY_BYTES = 1024;
export const PICTURE = /\/Subtype\s*\/Image\b/;
const OBJECT_START = /(?<!\d)(\d+)\s+\d+\s+obj\b/g;
export const ZLIB_HEADER_BYTES = 2;

export const isZlib = (bytes: Buffer): boolean =>
  bytes.length > ZLIB_HEADER_BYTES && (bytes.readUInt8() & 0x0f) === 8 && bytes.readUInt16BE() % 31 === 0;

interface Stream {
  object: string | undefined;
  dictionary: string;
  /** From the start of its data to the end of the file. */
  rest: Buffer;
}

export function* streamsOf(pdf: Buffer, text = pdf.toString("latin1")): Generator<Stream> {
  for (const { 0: keyword, index } of text.matchAll(STREAM_START)) {
    const before = text.slice(Math.max(0, index - DICTIONARY_BYTES), index);
    const opening = [...before.matchAll(OBJECT_START)].at(-1);
    yield {
      object: opening?.[1],
      dictionary: before.slice(opening?.index),
      rest: pdf.subarray(index + keyword.length),
    };
  }
}

/** Pictures are passed over: PDF.js is told not to decode them, and a deck of screenshots inflates to gigabytes. */
export async function measureStreams(pdf: Buffer, allowance: Allowance): Promise<void> {
  for (const { dictionary, rest } of streamsOf(pdf)) {
    if (PICTURE.test(dictionary)) continue;
    for (let data = rest; isZlib(data);) data = await measure(data, allowance);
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
