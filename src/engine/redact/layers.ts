// Encoded stretches of a text, and the way back from what they decode to.
import { ESCAPES, type EscapeName, undoEscapes } from "./escapes.ts";
import { skip } from "./rules/rule.ts";
import { inOrder, type Span } from "./spans.ts";

export interface Decoded {
  text: string;
  /** The characters of the source that a span of `text` came from. */
  sourceOf(span: Span): Span;
}

const BITS = { base64: 6, hex: 4 } as const;
type Packing = keyof typeof BITS;

/** Plain data, so that pass one can leave it for pass two. */
export interface Layer extends Span {
  encoding: EscapeName | Packing;
  /** The layers of what it decodes to. */
  inner: Layer[];
}

export function decodeLayer(text: string, { encoding, start, end }: Layer): Decoded {
  const source = text.slice(start, end);
  const decoded =
    encoding === "base64" || encoding === "hex" ? unpack(encoding, source) : undoEscapes(encoding, source);
  return {
    text: decoded.text,
    sourceOf(span) {
      const inner = decoded.sourceOf(span);
      return { start: start + inner.start, end: start + inner.end };
    },
  };
}

/** What may stand between the rows of a wrapped block: indentation, and a viewer's line numbers. */
const ROW_BREAK = /(?:\r\n?|\n)[ \t]{0,40}(?:\d{1,7}[→\t][ \t]{0,40})?/y;
const ROW_BREAKS = new RegExp(ROW_BREAK.source, "g");

function unpack(packing: Packing, source: string): Decoded {
  const packed = source.replace(ROW_BREAKS, "");
  const bytes = Buffer.from(packed, packing);
  const utf8 = bytes.toString();
  const text = utf8.includes("\ufffd") ? bytes.toString("latin1") : utf8;
  let [byteOffsets, positions]: (Int32Array | undefined)[] = [];
  const byteAt = (index: number) => {
    if (text.length === bytes.length) return index;
    byteOffsets ??= utf8Offsets(text);
    return byteOffsets[index] as number;
  };
  const positionOf = (index: number) => {
    if (packed.length === source.length) return index;
    positions ??= positionsBetweenBreaks(source, packed.length);
    return positions[index] as number;
  };
  return {
    text,
    sourceOf({ start, end }) {
      const first = Math.floor((byteAt(start) * 8) / BITS[packing]);
      const last = end === text.length ? packed.length : Math.ceil((byteAt(end) * 8) / BITS[packing]);
      return { start: positionOf(first), end: positionOf(last - 1) + 1 };
    },
  };
}

function utf8Offsets(text: string): Int32Array {
  const offsets = new Int32Array(text.length + 1);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isSurrogate = code >> 11 === 0xd800 >> 11;
    offsets[index + 1] = (offsets[index] as number) + (code < 0x80 ? 1 : code < 0x800 || isSurrogate ? 2 : 3);
  }
  return offsets;
}

function positionsBetweenBreaks(source: string, length: number): Int32Array {
  const positions = new Int32Array(length);
  for (let index = 0, position = 0; index < length; index++) {
    for (let next = skip(ROW_BREAK, source, position); next > position; next = skip(ROW_BREAK, source, position)) {
      position = next;
    }
    positions[index] = position++;
  }
  return positions;
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = { base64: new Int8Array(128).fill(-1), hex: new Int8Array(128).fill(-1) };
for (let value = 0; value < 64; value++) DIGITS.base64[ALPHABET.charCodeAt(value)] = value;
DIGITS.base64["-".charCodeAt(0)] = 62;
DIGITS.base64["_".charCodeAt(0)] = 63;
for (const digit of "0123456789abcdefABCDEF") DIGITS.hex[digit.charCodeAt(0)] = Number.parseInt(digit, 16);

const PROBE_BYTES = 12;

/** Whether the characters from `at` decode to printable text, as UTF-8 or UTF-16. Nearly all else fails at once. */
function opensText(packing: Packing, text: string, at: number, end: number): boolean {
  const digits = DIGITS[packing];
  const bits = BITS[packing];
  let held = 0;
  let heldBits = 0;
  let bytes = 0;
  let previous = 1;
  for (let index = at; index < end && bytes < PROBE_BYTES; index++) {
    const digit = digits[text.charCodeAt(index)] ?? -1;
    if (digit < 0) return false;
    held = (held << bits) | digit;
    heldBits += bits;
    if (heldBits < 8) continue;
    heldBits -= 8;
    const byte = (held >> heldBits) & 255;
    const printable =
      byte === 0 ? previous !== 0 : byte < 127 && (byte >= 32 || byte === 9 || byte === 10 || byte === 13);
    if (!printable) return false;
    previous = byte;
    bytes++;
  }
  return bytes >= 8;
}

const PROBE_EVERY = 16;
const GROUP = { base64: 4, hex: 2 } as const;
const MIN_ROW_LENGTH = 40;
const ROW = /[\w+/-]*={0,2}/y;

/** How far past the first readable stretch every other alignment is looked for. The run's own is, to the end. */
const HEADER_REACH = 512;

interface Reading {
  encoding: Packing;
  /** Where its first whole group starts. */
  start: number;
  probe: number;
}

/** The first alignment at which `run` reads as text, trying from `from` on. */
function readingOf(text: string, run: Span, from: number): Reading | undefined {
  for (let probe = from; probe + PROBE_EVERY <= run.end; probe += PROBE_EVERY) {
    for (const encoding of ["hex", "base64"] as const) {
      for (let shift = 0; shift < GROUP[encoding]; shift++) {
        if (!opensText(encoding, text, probe + shift, run.end)) continue;
        let start = probe + shift;
        const isDigit = (index: number) => (DIGITS[encoding][text.charCodeAt(index)] ?? -1) >= 0;
        while (start > run.start && isDigit(start - 1)) start--;
        return { encoding, start: start + ((probe + shift - start) % GROUP[encoding]), probe };
      }
    }
  }
  return undefined;
}

/** The layers of base64 or hexadecimal text in a run and any rows below it, one for each alignment that reads. */
export function packedLayers(text: string, run: Span): Layer[] {
  const first = readingOf(text, run, run.start);
  if (!first) return [];
  const { encoding, probe } = first;
  const [end, group] = [endOfRows(text, run), GROUP[encoding]];
  const shifts = [(first.start - probe) & (group - 1)];
  const layers: Layer[] = [{ encoding, start: first.start, end, inner: [] }];
  // A binary header can read as text at an alignment that garbles all that follows it.
  const ahead = text.slice(probe, shifts[0] === 0 ? Math.min(end, probe + HEADER_REACH) : end).replace(ROW_BREAKS, "");
  for (let at = PROBE_EVERY; at + PROBE_EVERY <= ahead.length; at += PROBE_EVERY) {
    const reads = (shift: number) => opensText(encoding, ahead, at + shift, ahead.length);
    for (let shift = 0; shift < (at < HEADER_REACH ? group : 1); shift++) {
      if (shifts.includes(shift) || !reads(shift) || shifts.some(reads)) continue;
      shifts.push(shift);
      layers.push({ encoding, start: probe + shift, end, inner: [] });
    }
  }
  return layers;
}

function endOfRows(text: string, run: Span): number {
  let end = skip(ROW, text, run.end);
  for (let width = end - run.start; width >= MIN_ROW_LENGTH && text[end - 1] !== "=";) {
    const start = skip(ROW_BREAK, text, end);
    const rowEnd = skip(ROW, text, start);
    const opensSentence = rowEnd - start < PROBE_EVERY && skip(/ [A-Za-z]/y, text, rowEnd) > rowEnd;
    if (rowEnd === start || opensSentence || /[^\s"'`]/.test(text.charAt(rowEnd))) break;
    [end, width] = [rowEnd, rowEnd - start];
  }
  return end;
}

const PRECEDENCE: string[] = Object.keys(ESCAPES);

/** Joins stretches of escapes that overlap. One kind is undone here, and the others in the layer within. */
export function joinEscaped(layers: Layer[]): Layer[] {
  const joined: Layer[] = [];
  for (const layer of layers.sort(inOrder)) {
    const last = joined.at(-1);
    if (!last || layer.start > last.end) {
      joined.push(layer);
      continue;
    }
    last.end = Math.max(last.end, layer.end);
    if (PRECEDENCE.indexOf(layer.encoding) < PRECEDENCE.indexOf(last.encoding)) last.encoding = layer.encoding;
  }
  return joined;
}
