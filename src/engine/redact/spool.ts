// Keeps texts between the two passes, in flat memory. They go to the disk as they lie in memory, through buffers that
// are used again: encoding them would cost more than the extra bytes, and each new buffer hastens a full collection.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { discard, OWNER_ONLY } from "../scratch.ts";

/** A stretch of a spool's file, which any thread can read. */
export interface Page {
  file: string;
  position: number;
  size: number;
}

/** Its bytes are valid until the next page is read. */
export interface Entry {
  tag: number;
  encoding: "latin1" | "utf16le";
  bytes: Buffer;
  /** Where it starts in its page. */
  offset: number;
}

const PAGE_BYTES = 1 << 19;
/** Each file goes once it has been read, so that what is written meanwhile can take its place. */
const PAGES_PER_FILE = 8;
/** The tag, whether the text is wide, and its size. */
const HEADER_BYTES = 6;
const WIDE = /[^\0-\xff]/;

export const textOf = ({ bytes, encoding }: Entry): string => bytes.toString(encoding);

/** The stretch of `page` that holds this entry alone. */
export const pageOf = ({ offset, bytes }: Entry, { file, position }: Page): Page => ({
  file,
  position: position + offset,
  size: HEADER_BYTES + bytes.length,
});

function entriesIn(page: Buffer): Entry[] {
  const entries: Entry[] = [];
  for (let at = 0; at < page.length;) {
    const end = at + HEADER_BYTES + page.readUInt32LE(at + 2);
    const encoding = page[at + 1] ? "utf16le" : "latin1";
    entries.push({ tag: page[at] as number, encoding, bytes: page.subarray(at + HEADER_BYTES, end), offset: at });
    at = end;
  }
  return entries;
}

export function pageReader(): (page: Page) => Entry[] {
  const usual = Buffer.allocUnsafe(2 * PAGE_BYTES);
  return ({ file, position, size }) => {
    const buffer = size <= usual.length ? usual : Buffer.allocUnsafe(size);
    const descriptor = openSync(file, "r");
    try {
      return entriesIn(buffer.subarray(0, readSync(descriptor, buffer, 0, size, position)));
    } finally {
      closeSync(descriptor);
    }
  };
}

export class Spool {
  readonly #name: string;
  readonly #pages: Page[] = [];
  readonly #usual = Buffer.allocUnsafe(2 * PAGE_BYTES);
  #buffer = this.#usual;
  #filled = 0;
  #entries = 0;
  written = 0;

  constructor(scratchFolder: string) {
    this.#name = join(scratchFolder, `spool-${Math.random().toString(36).slice(2)}`);
  }

  /** Returns the number of the entry in its page. */
  add(text: string, tag = 0): number {
    const isWide = WIDE.test(text);
    const size = isWide ? 2 * text.length : text.length;
    const start = this.#filled + HEADER_BYTES;
    if (start + size > this.#buffer.length) {
      this.#buffer = Buffer.concat(
        [this.#buffer.subarray(0, this.#filled)],
        Math.max(2 * start, start + size + PAGE_BYTES),
      );
    }
    this.#buffer[this.#filled] = tag;
    this.#buffer[this.#filled + 1] = Number(isWide);
    this.#buffer.writeUInt32LE(size, this.#filled + 2);
    this.#filled = start + this.#buffer.write(text, start, isWide ? "utf16le" : "latin1");
    return this.#entries++;
  }

  get isFull(): boolean {
    return this.#filled >= PAGE_BYTES;
  }

  /** Writes what was added since the last time. */
  flush(): Page {
    const file = `${this.#name}-${Math.floor(this.#pages.length / PAGES_PER_FILE)}`;
    const last = this.#pages.at(-1);
    const page = { file, position: last?.file === file ? last.position + last.size : 0, size: this.#filled };
    writeFileSync(file, this.#buffer.subarray(0, this.#filled), { flag: "a", mode: OWNER_ONLY.file });
    this.#pages.push(page);
    this.written += page.size;
    this.#buffer = this.#usual;
    this.#filled = 0;
    this.#entries = 0;
    return page;
  }

  /** The entries of each page, and last those that were never written. They can be gone through only once. */
  *pages(): Generator<Entry[]> {
    const read = pageReader();
    for (const [number, page] of this.#pages.entries()) {
      yield read(page);
      if (this.#pages[number + 1]?.file !== page.file) discard(page.file);
    }
    yield entriesIn(this.#buffer.subarray(0, this.#filled));
  }
}
