// The files that lie in a PDF's streams, found without PDF.js.
import { constants, inflateRawSync } from "node:zlib";
import { isZlib, PICTURE, streamsOf, ZLIB_HEADER_BYTES } from "./pdf-streams.ts";

const FILE = /\/Type\s*\/EmbeddedFile\b/;
const EMBEDDING = /\/EF\s*<<([^>]{1,200})>>/g;
const LENGTH = /\/Length\s+(\d+)(\s+\d+\s+R)?/;
const NUMBER_OBJECT = /(?<!\d)(\d+)\s+\d+\s+obj\s+(\d+)\s+endobj/g;
/** A PDF inside another uses the same numbers for its objects. */
const MOST_NESTED = 16;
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
  const numbers = Map.groupBy(text.matchAll(NUMBER_OBJECT), ([, object]) => object);
  /** What is left after the last file that is stored as it is. That can be a PDF, with streams of its own. */
  let left = pdf.length;
  for (const { object, dictionary, rest } of streamsOf(pdf, text)) {
    if (rest.length > left || !CLOSED.test(dictionary) || !(FILE.test(dictionary) || embedded.has(object))) continue;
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
