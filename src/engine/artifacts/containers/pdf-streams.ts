// PDF.js inflates a stream whole and takes no limit, so the streams are measured before it sees them.
import { constants, createInflateRaw, inflateRawSync } from "node:zlib";
import { type Allowance, Unreadable } from "./container.ts";

const STREAM_START = /(?<!end)stream\r?\n?/g;
const DICTIONARY_BYTES = 1024;
const PICTURE = /\/Subtype\s*\/Image\b/;
const FILE = /\/Type\s*\/EmbeddedFile\b/;
const OBJECT_START = /(?<!\d)(\d+)\s+\d+\s+obj\b/g;
const EMBEDDING = /\/EF\s*<<([^>]{1,200})>>/g;
const LENGTH = /\/Length\s+(\d+)(\s+\d+\s+R)?/;
const NUMBER_OBJECT = /(?<!\d)(\d+)\s+\d+\s+obj\s+(\d+)\s+endobj/g;
/** A PDF inside another uses the same numbers for its objects. */
const MOST_NESTED = 16;
const FILTER = /\/Filter\b\s*(\[[^\]]*\]|\/\w+|)/;
const ZLIB_HEADER_BYTES = 2;

const isZlib = (bytes: Buffer): boolean =>
  bytes.length > ZLIB_HEADER_BYTES && (bytes.readUInt8() & 0x0f) === 8 && bytes.readUInt16BE() % 31 === 0;

interface Stream {
  object: string | undefined;
  dictionary: string;
  /** From the start of its data to the end of the file. */
  rest: Buffer;
}

function* streamsOf(pdf: Buffer, text = pdf.toString("latin1")): Generator<Stream> {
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

/**
 * The files in a PDF whose streams were measured, whether or not anything lists them. One that is stored in a way that
 * only PDF.js reads is `undefined`.
 */
export function* storedFiles(pdf: Buffer): Generator<Buffer | undefined> {
  const text = pdf.toString("latin1");
  const embedded = new Set<string | undefined>(
    [...text.matchAll(EMBEDDING)].flatMap(([, entries = ""]) => entries.match(/(?<!\d)\d+(?=\s+\d+\s+R)/g) ?? []),
  );
  const numbers = Map.groupBy(text.matchAll(NUMBER_OBJECT), ([, object]) => object);
  /** What is left after the last file that is stored as it is. That can be a PDF, with streams of its own. */
  let left = pdf.length;
  for (const { object, dictionary, rest } of streamsOf(pdf, text)) {
    // A dictionary can hold the word too, as in `octet-stream`.
    if (rest.length > left || !/>>\s*$/.test(dictionary) || !(FILE.test(dictionary) || embedded.has(object))) continue;
    const filter = FILTER.exec(dictionary)?.[1];
    if (filter !== undefined) {
      yield /^\W*FlateDecode\W*$/.test(filter) && !PICTURE.test(dictionary) ? inflated(rest) : undefined;
      continue;
    }
    const [, stated, isReference] = LENGTH.exec(dictionary) ?? [];
    const lengths = isReference
      ? (numbers.get(stated) ?? []).slice(-MOST_NESTED).map(([, , length]) => length)
      : [stated];
    const file = rest.subarray(0, endOfData(rest, lengths.map(Number)));
    left = rest.length - file.length;
    yield file;
  }
}

/** A stated length can be wrong, or lie in a compressed part. The line break before the keyword is no data. */
function endOfData(rest: Buffer, stated: number[]): number {
  const length = stated.findLast((at) => at >= 0 && /^\s*endstream/.test(rest.toString("latin1", at, at + 16)));
  if (length !== undefined) return length;
  const keyword = rest.indexOf("endstream");
  if (keyword < 0) return rest.length;
  return keyword - (/\r?\n?$/.exec(rest.toString("latin1", Math.max(0, keyword - 2), keyword))?.[0].length ?? 0);
}

function inflated(rest: Buffer): Buffer | undefined {
  try {
    return isZlib(rest)
      ? inflateRawSync(rest.subarray(ZLIB_HEADER_BYTES), { finishFlush: constants.Z_SYNC_FLUSH })
      : undefined;
  } catch {
    return undefined;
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
