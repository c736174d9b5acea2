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
const NARROW_RUN = /[^\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f\ufffd]{8,}/g;
const WIDE_RUN = /(?:[\t\n\r -~]\0{1,3}){8,}(?:[ -~]$)?/g;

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
    const narrow = piece.toString().match(NARROW_RUN) ?? [];
    const wide = piece.toString("latin1").match(WIDE_RUN) ?? [];
    yield `${narrow.join("\n")}\n${wide.join("\n").replaceAll("\0", "")}\n`;
  }
}

/** Saved mail and web pages break their lines anywhere, with `=`, and so must escape that sign. */
export function* mailText(bytes: Buffer): Generator<string> {
  for (const piece of textPieces(bytes)) yield piece.replace(/=\r?\n/g, "").replaceAll("=3D", "=");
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
