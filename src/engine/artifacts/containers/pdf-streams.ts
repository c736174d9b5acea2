// PDF.js inflates a stream whole and takes no limit, so the streams are measured before it sees them.
import { constants, createInflateRaw, inflateRawSync } from "node:zlib";
import { type Allowance, Unreadable } from "./container.ts";

const STREAM_START = /(?<!end)stream\r?\n?/g;
const DICTIONARY_BYTES = 1024;
const PICTURE = /\/Subtype\s*\/Image\b/;
const FILE = /\/Type\s*\/EmbeddedFile\b/;
const OBJECT_START = /(?<!\d)(\d+)\s+\d+\s+obj\b/g;
const EMBEDDING = /\/EF\s*<<([^>]{1,200})>>/g;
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
export function* storedFiles(pdf: Buffer, allowance: Allowance): Generator<Buffer | undefined> {
  const text = pdf.toString("latin1");
  const embedded = new Set<string | undefined>(
    [...text.matchAll(EMBEDDING)].flatMap(([, entries = ""]) => entries.match(/(?<!\d)\d+(?=\s+\d+\s+R)/g) ?? []),
  );
  for (const { object, dictionary, rest } of streamsOf(pdf, text)) {
    // A dictionary can hold the word too, as in `octet-stream`.
    if (!/>>\s*$/.test(dictionary) || !(FILE.test(dictionary) || embedded.has(object))) continue;
    const filter = FILTER.exec(dictionary)?.[1];
    if (filter === undefined) yield plain(dictionary, rest, allowance);
    else yield /^\W*FlateDecode\W*$/.test(filter) && !PICTURE.test(dictionary) ? inflated(rest) : undefined;
  }
}

function plain(dictionary: string, rest: Buffer, allowance: Allowance): Buffer {
  const keyword = rest.indexOf("endstream");
  const end = keyword < 0 ? rest.length : keyword;
  // A line break before the keyword is no part of the data. The length can be wrong, or kept in another object.
  const stated = Number(/\/Length\s+(\d+)\s*[/>]/.exec(dictionary)?.[1] ?? 0);
  const lineBreak = /\r?\n$/.exec(rest.toString("latin1", Math.max(0, end - 2), end))?.[0] ?? "";
  const data = rest.subarray(0, Math.max(stated, end - lineBreak.length));
  allowance.inflate(data.length);
  return data;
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
