// Only this and the keyword search look at every character. All else runs where they point.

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

const IN_RUN = byteTable(/[\w+/-]/);
const [DIGIT, LOWER, UPPER] = [1, 2, 4];
const KINDS = new Uint8Array(256).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(LOWER, 97, 123);

export const MIN_RUN_LENGTH = 16;

/** Names and paths change case once a word. What is random or encoded does so every few characters. */
function isBusy(bytes: Uint8Array, start: number, end: number): boolean {
  let changes = 0;
  let digits = 0;
  let longestPart = 0;
  for (let index = start + 1, part = 0, previous = KINDS[bytes[start] as number] as number; index < end; index++) {
    const kind = KINDS[bytes[index] as number] as number;
    digits += kind & DIGIT;
    changes += ((kind ^ previous) | ((kind >> 2) & (previous >> 1))) & 1;
    part = (part + 1) * ((kind + 7) >> 3);
    if (digits >= 6 || changes >= 10) return true;
    if (part > longestPart) longestPart = part;
    previous = kind;
  }
  return changes * 6 >= end - start || (longestPart >= 20 && changes * 8 >= longestPart);
}

/** However it lies, a long run fills this many of the text's four-byte words. */
const FILLED_WORDS = 3;

/** The last of the next `FILLED_WORDS` words that a run fills. Counting without a branch is twice as fast as probing. */
function nextFilled(view: DataView, from: number, length: number): number {
  let at = from;
  for (let filled = 0; at < length; at += 4) {
    const word = view.getInt32(at, true);
    const front = (IN_RUN[word & 255] as number) & (IN_RUN[(word >> 8) & 255] as number);
    filled = (filled + 1) * (front & (IN_RUN[(word >> 16) & 255] as number) & (IN_RUN[word >>> 24] as number));
    if (filled === FILLED_WORDS) break;
  }
  return at;
}

/** The start and end of each long run of token characters that could be random or encoded, in one flat list. */
export function longRuns(bytes: Buffer, length: number): number[] {
  const view = viewOf(bytes);
  const runs: number[] = [];
  for (let at = nextFilled(view, 0, length); at < length; ) {
    let start = at - 4 * (FILLED_WORDS - 1);
    let end = at;
    while (start > 0 && IN_RUN[bytes[start - 1] as number]) start--;
    while (end < length && IN_RUN[bytes[end] as number]) end++;
    if (end - start >= MIN_RUN_LENGTH && isBusy(bytes, start, end)) runs.push(start, end);
    at = nextFilled(view, (end + 4) & ~3, length);
  }
  return runs;
}
