import { constants, inflateRawSync } from "node:zlib";
import { type Entry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { ZIP_END } from "../formats.ts";
import { beside, encrypted, type OpenContainer, Unreadable } from "./container.ts";
import { OfficeText } from "./office.ts";

const METHOD = { stored: 0, deflated: 8 };
/** An archive that was made to be split starts with this many bytes of its own. */
const SPLIT_MARK_BYTES = 4;
const LOCAL_HEADER = { signature: Buffer.from("PK\x03\x04", "latin1"), bytes: 30, nameLength: 26, extraLength: 28 };

function dataStart(archive: Buffer, { offset }: Entry): number {
  const header = archive.subarray(offset, offset + LOCAL_HEADER.bytes);
  if (header.indexOf(LOCAL_HEADER.signature) !== 0) throw new Error("no local header");
  const lengths = header.readUInt16LE(LOCAL_HEADER.nameLength) + header.readUInt16LE(LOCAL_HEADER.extraLength);
  return offset + LOCAL_HEADER.bytes + lengths;
}

/** A tool that updates a zip in place can leave the old file in it, where the directory no longer points. */
function refuseUnlisted(archive: Buffer, entries: Entry[]): void {
  // What comes before the first file is searched only if it is no launcher, whose code may hold the signature.
  let position = archive.indexOf(LOCAL_HEADER.signature) === 0 ? 0 : (entries[0]?.offset ?? archive.length);
  for (const entry of [...entries, undefined]) {
    if (archive.indexOf(LOCAL_HEADER.signature, position) !== (entry?.offset ?? -1)) {
      throw new Unreadable("unreadable", "holds data that its directory does not list, so it cannot be checked");
    }
    if (entry) position = dataStart(archive, entry) + entry.compressedSize;
  }
}

function contents(archive: Buffer, entry: Entry): Buffer {
  const start = dataStart(archive, entry);
  const data = archive.subarray(start, start + entry.compressedSize);
  if (entry.compressionMethod === METHOD.stored) return data;
  if (entry.compressionMethod !== METHOD.deflated) {
    throw new Unreadable("unreadable", "is compressed in a way that the scanner cannot read");
  }
  // More than the declared size is an error, not a reason to stop reading.
  const declared = entry.uncompressedSize;
  return inflateRawSync(data, { maxOutputLength: declared + 1, chunkSize: declared + constants.Z_MIN_CHUNK });
}

export default (async function* (archive, allowance) {
  const entries: Entry[] = [];
  const reader = new ZipReader(new Uint8ArrayReader(archive));
  for await (const entry of reader.getEntriesGenerator({ filenameValidation: "tolerant" })) {
    if (entry.encrypted) throw encrypted();
    allowance.member();
    allowance.inflate(entry.uncompressedSize);
    entries.push(entry);
  }
  entries.sort((one, other) => one.offset - other.offset);
  refuseUnlisted(archive, entries);

  const office = new OfficeText();
  for (const entry of entries.filter(({ compressedSize }) => compressedSize > 0)) {
    const bytes = contents(archive, entry);
    office.add(entry.filename, bytes);
    if (bytes.length > 0) yield { name: entry.filename, bytes };
  }
  yield* office.parts();
  const firstFile = entries[0]?.offset ?? 0;
  yield* beside(archive.subarray(0, firstFile > SPLIT_MARK_BYTES ? firstFile : 0));
  yield* beside(archive.subarray(archive.lastIndexOf(ZIP_END.signature) + ZIP_END.bytes));
} satisfies OpenContainer);
