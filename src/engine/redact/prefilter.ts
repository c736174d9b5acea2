// Only this and the keyword search look at every character. All else runs where they point.
import { commonness } from "./judge/texture.ts";

const SHARED_BYTES = 1 << 20;
/** Lets whole words be read past the last position. */
const SLACK = 12;
const shared = Buffer.allocUnsafeSlow(SHARED_BYTES);
const sharedView = new DataView(shared.buffer);

/**
 * The low byte of each character, which is much faster to loop over than a string. Other scripts alias to ASCII, so
 * what is found in it must be confirmed in the text. The bytes are valid until the next call.
 */
export function lowBytes(text: string): Buffer {
  const bytes = text.length + SLACK <= SHARED_BYTES ? shared : Buffer.allocUnsafeSlow(text.length + SLACK);
  bytes.write(text, "latin1");
  return bytes;
}

export const viewOf = (bytes: Buffer): DataView =>
  bytes === shared ? sharedView : new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const byteTable = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));

const ENDS_RUN = byteTable(/[^\w+/-]/);
/** A token can go on past these, and is read from its first run. */
const JOINS_RUNS = byteTable(/[.~:]/);
const IS_LOWER = byteTable(/[a-z]/);
const IS_DIGIT = byteTable(/\d/);
const IS_UPPER = byteTable(/[A-Z]/);

export const MIN_RUN_LENGTH = 16;

/** No word is this long. */
const UNBROKEN = 20;
/** Shares of characters that carry a word on. Random text has about a fifth. */
const [CHOPPY, FLUENT] = [0.4, 0.7];
/** With more characters that do not, a long name could hide a token. */
const MOST_BREAKS = 10;

/** Names and paths change case once a word. What is random or encoded does so every few characters, or never. */
function isBusy(bytes: Uint8Array, start: number, end: number, isContinued: boolean): boolean {
  let changes = 0;
  let digits = 0;
  let fluent = 0;
  let hasLongPart = false;
  // A branch for each character would be guessed wrongly too often, so each test is a 0 or a 1.
  for (let index = start, part = 0, unbroken = 0, previous = 0; index < end; index++) {
    const byte = bytes[index] as number;
    const digit = IS_DIGIT[byte] as number;
    const lower = IS_LOWER[byte] as number;
    const upper = IS_UPPER[byte] as number;
    const hump = upper & (IS_LOWER[previous] as number);
    const inPart = digit | lower | upper;
    digits += digit;
    changes += (digit ^ (IS_DIGIT[previous] as number)) | hump;
    fluent += lower & ((0 - part) >>> 31) & commonness(previous, byte);
    part = (part + 1) & (0 - inPart);
    unbroken = ((unbroken & (hump - 1)) + 1) & (0 - inPart);
    if (digits >= 6 || changes >= 10 || unbroken >= UNBROKEN) return true;
    if (part >= UNBROKEN) hasLongPart = true;
    previous = byte;
  }
  if (!isContinued && digits === 0 && fluent >= Math.max(FLUENT * (end - start), end - start - MOST_BREAKS))
    return false;
  const isChoppy = changes > 0 && end - start >= UNBROKEN && fluent < CHOPPY * (end - start);
  return changes * 6 >= end - start || hasLongPart || isChoppy;
}

const PROBED = MIN_RUN_LENGTH / 2;

/** Of eight bytes, the last that belongs in no run. It is `from - 1` if they all do. */
function lastBreak(bytes: Uint8Array, from: number): number {
  const breaks = breaksInFour(bytes, from) | (breaksInFour(bytes, from + 4) << 4);
  return from + 31 - Math.clz32(breaks);
}

const breaksInFour = (bytes: Uint8Array, at: number) =>
  (ENDS_RUN[bytes[at] as number] as number) |
  ((ENDS_RUN[bytes[at + 1] as number] as number) << 1) |
  ((ENDS_RUN[bytes[at + 2] as number] as number) << 2) |
  ((ENDS_RUN[bytes[at + 3] as number] as number) << 3);

/** The start and end of each long run of token characters that could be random or encoded, in one flat list. */
export function longRuns(bytes: Uint8Array, length: number): number[] {
  const runs: number[] = [];
  for (let start = 0; start + MIN_RUN_LENGTH <= length;) {
    // Looking from the far end skips most characters.
    let probe = lastBreak(bytes, start + PROBED);
    if (probe < start + PROBED) probe = lastBreak(bytes, start);
    if (probe < start) {
      probe = start + MIN_RUN_LENGTH;
      while (probe < length && ENDS_RUN[bytes[probe] as number] === 0) probe++;
      const isContinued =
        probe + 1 < length && JOINS_RUNS[bytes[probe] as number] === 1 && ENDS_RUN[bytes[probe + 1] as number] === 0;
      if (isBusy(bytes, start, probe, isContinued)) runs.push(start, probe);
    }
    start = probe + 1;
  }
  return runs;
}
