import { type FrameKind, frame } from "../frame.ts";

const CUT = "\n[cut to fit]\n\n";
const bytesOf = (text: string) => Buffer.byteLength(text);

/** The start of `text`, within `maxBytes` and on a whole character. Redact first: a cut can hide a credential's shape. */
function firstBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes)));
  return text.slice(0, read);
}

/** Shortens Markdown by cutting its longest sections to one length, so that each keeps its heading and its start. */
export function fitSections(markdown: string, maxBytes: number): string {
  if (bytesOf(markdown) <= maxBytes) return markdown;
  const sections = markdown.split(/^(?=#{1,6} )/m);
  const sizes = sections.map(bytesOf).sort((a, b) => a - b);
  let room = maxBytes;
  let share = 0;
  for (const [index, size] of sizes.entries()) {
    share = Math.floor(room / (sizes.length - index));
    if (size > share) break;
    room -= size;
  }
  const cut = (text: string, bytes: number) => firstBytes(firstBytes(text, bytes - CUT.length).trimEnd() + CUT, bytes);
  // So many sections that each would be a stub are better read as one.
  if (share < 8 * CUT.length) return cut(markdown, maxBytes);
  return sections.map((section) => (bytesOf(section) > share ? cut(section, share) : section)).join("");
}

/** Frames what `write` gives, within `budget` bytes. Escaping lengthens a text, so it may be asked for a shorter one. */
export async function frameWithin(
  kind: FrameKind,
  budget: number,
  write: (maxBytes: number) => string | Promise<string>,
): Promise<string> {
  const space = budget - bytesOf(frame(kind, ""));
  for (let room = space; ;) {
    const framed = frame(kind, await write(room));
    const excess = bytesOf(framed) - budget;
    if (excess <= 0 || room <= 0) return framed;
    room = Math.floor((room * space) / (space + excess)) - 1;
  }
}
