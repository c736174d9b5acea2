// What a file is, judged by its first bytes and never by its name.

export type Container = "zip" | "gzip" | "tar" | "pdf";
export type Format = Container | "key-store" | "encrypted" | "other-archive";

const HEAD_BYTES = 1024;
const DER_SEQUENCE = "\\x30(?:[\\x20-\\x80]|\\x81.|\\x82..|\\x83...)";
const PKCS = "\\x06[\\x09\\x0a]\\x2a\\x86\\x48\\x86\\xf7\\x0d\\x01";
const starts = (...patterns: string[]) => new RegExp(`^(?:${patterns.join("|")})`, "s");

/** Each pattern reads the bytes as Latin-1. Tar comes first, since its first bytes are a member's name. */
const SIGNATURES: [format: Format, name: string, signature: RegExp][] = [
  ["tar", "tar archive", starts(".{257}ustar(?:\\x0000|  \\0)")],
  ["zip", "zip archive", starts("PK(?:\\x03\\x04|\\x05\\x06|\\x07\\x08)")],
  ["gzip", "gzip file", starts("\\x1f\\x8b\\x08")],
  ["gzip", "zlib stream", starts("\\x78[\\x01\\x9c]")],
  ["pdf", "PDF", starts("(?:\\xef\\xbb\\xbf)?\\s*%PDF-\\d")],

  ["key-store", "a Java key store", starts("\\xfe\\xed\\xfe\\xed", "\\xce\\xce\\xce\\xce\\0")],
  ["key-store", "a PKCS #12 key store", starts(`${DER_SEQUENCE}\\x02\\x01\\x03${DER_SEQUENCE}${PKCS}\\x07`)],
  ["key-store", "a private key", starts(`${DER_SEQUENCE}\\x02\\x01(?:\\0[\\x02\\x30]|\\x01[\\x04\\x30])`)],
  ["key-store", "an encrypted private key", starts(`${DER_SEQUENCE}${DER_SEQUENCE}${PKCS}[\\x05\\x0c]`)],
  [
    "key-store",
    "an OpenPGP secret key",
    starts("(?:[\\x94\\xc5].|[\\x95\\xc5]..)[\\x04\\x06].{4}[\\x01\\x11\\x13\\x16\\x1b]"),
  ],
  ["key-store", "a KeePass database", starts("\\x03\\xd9\\xa2\\x9a")],
  ["key-store", "a keychain", starts("kych\\0", "GnomeKeyring\\n\\r\\0")],

  ["encrypted", "an age file", starts("age-encryption\\.org/v1\\n")],
  ["encrypted", "an OpenSSL file", starts("Salted__")],
  [
    "encrypted",
    "an OpenPGP message",
    starts("\\x8c[\\x04\\x0d\\x2e]\\x04", "(?:\\x84.|\\x85..)\\x03.{8}[\\x01\\x10\\x12]"),
  ],

  ["other-archive", "7z", starts("7z\\xbc\\xaf\\x27\\x1c")],
  ["other-archive", "RAR", starts("Rar!\\x1a\\x07")],
  ["other-archive", "xz", starts("\\xfd7zXZ\\0")],
  ["other-archive", "bzip2", starts("BZh[1-9]1AY&SY")],
  ["other-archive", "Zstandard", starts("\\x28\\xb5\\x2f\\xfd")],
  ["other-archive", "LZ4", starts("\\x04\\x22\\x4d\\x18")],
  ["other-archive", "lzip", starts("LZIP\\x01")],
  ["other-archive", "compress", starts("\\x1f\\x9d")],
  ["other-archive", "cabinet", starts("MSCF\\0{4}")],
  ["other-archive", "package", starts("!<arch>\\ndebian", "\\xed\\xab\\xee\\xdb", "xar!\\0")],
  ["other-archive", "git pack", starts("PACK\\0{3}[\\x02\\x03]", "# v[23] git bundle\\n")],
];

/** Most files have none, which one pattern tells sooner than thirty. */
const ANY_SIGNATURE = starts(...SIGNATURES.map(([, , { source }]) => source));

const COMPRESSED_STARTS = ["\x1f\x8b\x08", "PK\x03\x04"].map((start) => Buffer.from(start, "latin1"));

/** Whether a gzip or a zip lies somewhere in what is otherwise text, as in a self-extracting script. */
export const holdsCompressed = (bytes: Buffer): boolean => COMPRESSED_STARTS.some((start) => bytes.includes(start));

const COMPOUND_FILE = starts("\\xd0\\xcf\\x11\\xe0");
const ENCRYPTED_PACKAGE = Buffer.from("EncryptedPackage", "utf16le");
const PDF_END = /startxref\s+\d+\s+%%EOF\s*$/;
export const ZIP_END = {
  signature: Buffer.from("PK\x05\x06", "latin1"),
  bytes: 22,
  commentLength: 20,
  longest: 22 + 0xffff,
};

/** A zip is read from its end, so one can follow a launcher or an image. */
function endsAsZip(bytes: Buffer): boolean {
  const tail = bytes.subarray(-ZIP_END.longest);
  const end = tail.lastIndexOf(ZIP_END.signature);
  const comment = tail.length - end - ZIP_END.bytes;
  return end >= 0 && comment >= 0 && tail.readUInt16LE(end + ZIP_END.commentLength) === comment;
}

const hasPdfEnd = (bytes: Buffer) => PDF_END.test(bytes.toString("latin1", bytes.length - 64));

/** Whether a PDF follows some other content. A log can quote both ends of one, but not what lies between. */
export const endsInPdf = (bytes: Buffer): boolean =>
  hasPdfEnd(bytes) && ["%PDF-", "endobj", "endstream"].every((mark) => bytes.includes(mark));

const TAR_HEADER = { bytes: 512, checksum: { start: 148, end: 156 } };

/** A tar from before POSIX has no signature, nor has one that opens with a label. Its checksum tells it. */
function startsAsTar(head: string): boolean {
  const { start, end } = TAR_HEADER.checksum;
  const stated = /^ *([0-7]{3,7})[\0 ]+$/.exec(head.slice(start, end))?.[1];
  if (!stated || head.length < TAR_HEADER.bytes || !head.includes("\0")) return false;
  const blanked = head.slice(0, start).padEnd(end) + head.slice(end, TAR_HEADER.bytes);
  return Buffer.from(blanked, "latin1").reduce((sum, byte) => sum + byte, 0) === Number.parseInt(stated, 8);
}

export function recognise(bytes: Buffer): { format: Format; name: string } | undefined {
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  if (startsAsTar(head)) return { format: "tar", name: "tar archive" };
  const known = ANY_SIGNATURE.test(head) && SIGNATURES.find(([, , signature]) => signature.test(head));
  if (known) return { format: known[0], name: known[1] };
  if (COMPOUND_FILE.test(head) && bytes.includes(ENCRYPTED_PACKAGE))
    return { format: "encrypted", name: "an Office file" };
  // Readers take a PDF that starts late, as one saved with its HTTP headers does.
  if (head.includes("%PDF-") && hasPdfEnd(bytes)) return { format: "pdf", name: "PDF" };
  return endsAsZip(bytes) ? { format: "zip", name: "zip archive" } : undefined;
}
