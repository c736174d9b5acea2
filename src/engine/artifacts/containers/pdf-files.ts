// The files that lie in a PDF's streams, found without PDF.js.
import { constants, inflateRawSync } from "node:zlib";
import { recognise } from "../formats.ts";
import { isZlib, PICTURE, streamsOf, ZLIB_HEADER_BYTES } from "./pdf-streams.ts";

const FILE = /\/Type\s*\/EmbeddedFile\b/;
const EMBEDDING = /\/EF\s*<<([^>]{1,200})>>/g;
const LENGTH = /\/Length\s+(\d+)(\s+\d+\s+R)?/;
const NUMBER_OBJECT = /(?<!\d)(\d+)\s+\d+\s+obj\s+(?:%[^\r\n]{0,200}[\r\n]\s*)?(\d+)\s+endobj/g;
/** A PDF inside another uses the same numbers for its objects. */
const MOST_NESTED = 16;
/** A wrong length makes files overlap, and reading each of thousands to the end would take quadratic time. */
const MOST_OVERLAPPING = 4;
const FILTER = /\/Filter\b\s*(\[[^\]]*\]|\/\w+|)/;
/** A dictionary can hold the keyword too, as in `octet-stream`. Only comments stand between it and the real one. */
const CLOSED = />>\s*(?:%[^\r\n]*[\r\n]\s*)*$/;

/**
 * The files in a PDF whose streams were measured, whether or not anything lists them. One that is stored in a way that
 * only PDF.js reads is `undefined`.
 */
export function* storedFiles(pdf: Buffer): Generator<Buffer | undefined> {
  const text = pdf.toString("latin1");
  const embedded = new Set<string | undefined>(
    [...text.matchAll(EMBEDDING)].flatMap(([, entries = ""]) => entries.match(/(?<!\d)\d+(?=\s+\d+\s+R)/g) ?? []),
  );
  const streams = streamsOf(pdf, text)
    .filter(({ object, dictionary }) => CLOSED.test(dictionary) && (FILE.test(dictionary) || embedded.has(object)))
    .toArray();
  const lengths = numbersIn(text, new Set(streams.map(({ dictionary }) => LENGTH.exec(dictionary)?.[1])));
  let room = MOST_OVERLAPPING * pdf.length;
  /** What is left after the last PDF that is stored as it is. */
  let afterPdf = pdf.length;
  for (const { dictionary, rest } of streams) {
    // Its streams are read when it is opened in its turn.
    if (rest.length > afterPdf) continue;
    const filter = FILTER.exec(dictionary)?.[1];
    if (filter !== undefined) {
      yield /^\W*FlateDecode\W*$/.test(filter) && !PICTURE.test(dictionary) ? inflated(rest) : undefined;
      continue;
    }
    const [, stated = "", isReference] = LENGTH.exec(dictionary) ?? [];
    const file = rest.subarray(0, endOfData(rest, isReference ? (lengths.get(stated) ?? []) : [Number(stated || -1)]));
    room -= file.length;
    if (room < 0) throw new Error("its files overlap");
    if (recognise(file)?.format === "pdf") afterPdf = rest.length - file.length;
    yield file;
  }
}

/** What each of the `wanted` objects stands for, if that is a number. */
function numbersIn(text: string, wanted: Set<string | undefined>): Map<string, number[]> {
  const numbers = new Map<string, number[]>();
  for (const [, object = "", number] of wanted.size > 0 ? text.matchAll(NUMBER_OBJECT) : []) {
    if (wanted.has(object)) numbers.set(object, [...(numbers.get(object) ?? []), Number(number)].slice(-MOST_NESTED));
  }
  return numbers;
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
