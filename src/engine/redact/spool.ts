import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { OWNER_ONLY } from "../scratch.ts";

/**
 * Keeps plain data between the two passes, in flat memory. V8's own format copies strings as they are, where JSON
 * would escape and encode each one twice more. The latest record is held back, so a single one never reaches the disk.
 */
export class Spool<Entry> {
  readonly #file: string;
  readonly #sizes: number[] = [];
  #held: Entry[] = [];

  constructor(scratchFolder: string) {
    this.#file = join(scratchFolder, `spool-${Math.random().toString(36).slice(2)}`);
  }

  add(record: Entry): void {
    if (this.#held.length > 0) this.flush();
    this.#held = [record];
  }

  /** Writes the latest record now, and returns its bytes. */
  flush(): Buffer {
    const bytes = serialize(this.#held.pop());
    writeFileSync(this.#file, bytes, { flag: "a", mode: OWNER_ONLY.file });
    this.#sizes.push(bytes.length);
    return bytes;
  }

  *[Symbol.iterator](): Generator<Entry> {
    if (this.#sizes.length > 0) {
      const buffer = Buffer.allocUnsafe(this.#sizes.reduce((a, b) => Math.max(a, b)));
      const descriptor = openSync(this.#file, "r");
      try {
        for (const size of this.#sizes)
          yield deserialize(buffer.subarray(0, readSync(descriptor, buffer, 0, size, null)));
      } finally {
        closeSync(descriptor);
      }
    }
    yield* this.#held;
  }
}
