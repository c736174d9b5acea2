import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Context } from "../context.ts";
import type { SkipReason } from "./items.ts";

const CHUNK_BYTES = 1 << 20;
export const NEWLINE = 10;

export interface LineOptions {
  /** A longer line is yielded as `undefined`, and never held. */
  maxBytes: number;
  /** Reads bytes `start` up to `end`, which pins a file that is still growing. */
  start?: number | undefined;
  end?: number | undefined;
  onProgress?: (bytesRead: number) => void;
}

/** The lines that end in `bytes`, and where the rest begins. No line ends before `searched`. */
function wholeLines(bytes: Buffer, searched: number, maxBytes: number) {
  const lines: (Buffer | undefined)[] = [];
  let rest = 0;
  for (let end = bytes.indexOf(NEWLINE, searched); end >= 0; end = bytes.indexOf(NEWLINE, rest)) {
    lines.push(end - rest > maxBytes ? undefined : bytes.subarray(rest, end));
    rest = end + 1;
  }
  return { lines, rest };
}

/**
 * The lines of a file, a chunk's worth at a time. Each batch is valid only until the next is asked for. It reads on this
 * thread, since waking another for each chunk costs more than the reading, and lets other work in between chunks.
 */
export async function* lineBatches(file: string, options: LineOptions): AsyncGenerator<(Buffer | undefined)[]> {
  const { maxBytes, start = 0, end = Number.POSITIVE_INFINITY } = options;
  const descriptor = openSync(file, "r");
  try {
    let buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, fstatSync(descriptor).size + 1));
    let held = 0;
    let oversized = false;
    for (let position = start; position < end;) {
      if (held === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
      const room = Math.min(buffer.length - held, CHUNK_BYTES, end - position);
      const bytesRead = readSync(descriptor, buffer, held, room, position);
      if (bytesRead === 0) break;
      if (position > start) await new Promise(setImmediate);
      position += bytesRead;
      options.onProgress?.(position);
      const filled = buffer.subarray(0, held + bytesRead);
      const { lines, rest } = wholeLines(filled, held, maxBytes);
      if (lines.length > 0) {
        if (oversized) lines[0] = undefined;
        oversized = false;
        yield lines;
      }
      oversized ||= filled.length - rest > maxBytes;
      held = oversized ? 0 : rest === 0 ? filled.length : filled.copy(buffer, 0, rest);
    }
    if (oversized || held > 0) yield [oversized ? undefined : buffer.subarray(0, held)];
  } finally {
    closeSync(descriptor);
  }
}

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1));
  for (const key in value) if (isDeeperThan((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

/** One line of JSON Lines as a record, or why it is not one. A blank line is `undefined`. */
export function parseRecord(line: Buffer | undefined, { limits }: Context): JsonObject | SkipReason | undefined {
  if (!line) return "oversized";
  // `trim` also takes a byte-order mark and a carriage return.
  const text = line.toString().trim();
  if (!text) return undefined;
  try {
    const record: unknown = JSON.parse(text);
    if (!isObject(record)) return "malformed";
    return isDeeperThan(record, limits.recordDepth) ? "oversized" : record;
  } catch {
    return "malformed";
  }
}

/** The records of a JSON Lines file, with a reason in place of each line that is not one. */
export async function* readRecords(
  file: string,
  context: Context,
  range: Omit<LineOptions, "maxBytes"> = {},
): AsyncGenerator<JsonObject | SkipReason> {
  for await (const batch of lineBatches(file, { ...range, maxBytes: context.limits.recordBytes })) {
    context.signal?.throwIfAborted();
    for (const line of batch) {
      const record = parseRecord(line, context);
      if (record) yield record;
    }
  }
}
