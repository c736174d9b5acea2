// The ways in which bytes that are not a container can spell text.
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { decodeText } from "../text.ts";
import { isObject } from "../transcript/lines.ts";

const PIECE_BYTES = 1 << 20;
/** Longer than any key, so that one which a piece cuts is whole in the next. */
const OVERLAP_BYTES = 1 << 14;
const SAMPLE_BYTES = 4096;
/** Compressed data has ten times this share of control characters. */
const CONTROL_SHARE = 0.01;
const CONTROL = /[\0-\x06\x0e-\x1a\x1c-\x1f]/g;
/** ASCII and UTF-8, read as Latin-1. */
const NARROW_RUN = /(?:[\t\n\r\x1b -~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){8,}/g;
const WIDE_RUN = /(?:[\t\n\r -~]\0{1,3}){8,}(?:[ -~]$)?/g;

/** Compressed data spells shorter runs by chance, and enough of those hold a label such as `pw=`. */
const SURE_RUN_BYTES = 20;
/** Of 64 random bytes, about 57 differ. In a table or a header far fewer do. */
const NOISE = { reach: 32, distinct: 46 };

const controlShare = (text: string) => (text.match(CONTROL)?.length ?? 0) / (text.length || 1);

export const isUtf16 = (bytes: Buffer): boolean => getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;

/** Both ends are sampled, since an image can open with pages of metadata. */
export function isText(bytes: Buffer): boolean {
  const samples = [bytes.subarray(0, SAMPLE_BYTES)];
  if (bytes.length > SAMPLE_BYTES && !isUtf16(bytes)) samples.push(bytes.subarray(-SAMPLE_BYTES));
  return samples.every((sample) => controlShare(decodeText(sample)) < CONTROL_SHARE);
}

/** `decodeText` in pieces, for a file too long to be one string. */
export function* textPieces(bytes: Buffer): Generator<string> {
  if (bytes.length <= PIECE_BYTES) return yield decodeText(bytes);
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const end = start + PIECE_BYTES;
    yield decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length });
  }
}

/** Each run of readable characters on a line of its own, as `strings` finds them: in UTF-8, UTF-16 and UTF-32. */
export function* readableRuns(bytes: Buffer): Generator<string> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const piece = bytes.subarray(start, start + PIECE_BYTES + OVERLAP_BYTES);
    const text = piece.toString("latin1");
    const narrow: string[] = [];
    for (const { 0: run, index } of text.matchAll(NARROW_RUN)) {
      if (run.length >= SURE_RUN_BYTES || !isAmidNoise(piece, index, index + run.length)) narrow.push(run);
    }
    const wide = text.match(WIDE_RUN) ?? [];
    yield `${Buffer.from(narrow.join("\n"), "latin1")}\n${wide.join("\n").replaceAll("\0", "")}\n`;
  }
}

function isAmidNoise(bytes: Buffer, start: number, end: number): boolean {
  const seen = new Uint8Array(256);
  let distinct = 0;
  for (let step = 0; step < NOISE.reach; step++) {
    for (const byte of [bytes[start - 1 - step] ?? 0, bytes[end + step] ?? 0]) {
      distinct += 1 - (seen[byte] ?? 0);
      seen[byte] = 1;
    }
  }
  return distinct >= NOISE.distinct;
}

/** Saved mail and web pages break their lines anywhere, with `=`, and so must escape that sign. */
export function* mailText(bytes: Buffer): Generator<string> {
  for (const piece of textPieces(bytes)) yield piece.replace(/=\r?\n/g, "").replaceAll("=3D", "=");
}

const BASE64_PART = /^Content-Transfer-Encoding: base64\b.{0,2048}?\n\r?\n([\w+/=\r\n]+)/gims;

/** The files in saved mail and web pages. */
export function* mailAttachments(bytes: Buffer): Generator<Buffer> {
  if (!bytes.includes(": base64") && !bytes.includes(": BASE64")) return;
  for (const [, encoded = ""] of bytes.toString("latin1").matchAll(BASE64_PART)) yield Buffer.from(encoded, "base64");
}

const NOTEBOOK = /^\s*\{\s*"(?:cells|metadata|nbformat)"/;

/** A notebook stores each cell and output as a list of fragments. This joins them again. */
export function notebookCells(bytes: Buffer): string[] {
  if (!NOTEBOOK.test(decodeText(bytes.subarray(0, 256)))) return [];
  try {
    const notebook: unknown = JSON.parse(decodeText(bytes));
    return isObject(notebook) && Array.isArray(notebook.cells) ? notebook.cells.map(joined) : [];
  } catch {
    return [];
  }
}

function joined(value: unknown): string {
  if (typeof value !== "object" || value === null) return "";
  const parts = Object.values(value);
  return Array.isArray(value) && parts.every((part) => typeof part === "string")
    ? `${parts.join("")}\n`
    : parts.map(joined).join("");
}
