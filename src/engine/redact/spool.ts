import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { OWNER_ONLY } from "../scratch.ts";

const BATCH_CHARACTERS = 1 << 19;

/**
 * Keeps plain data between the two passes, in flat memory. V8's own format copies strings as they are, where JSON
 * would escape and encode each one twice more. What fits in one batch never reaches the disk.
 */
export class Spool<Item> {
  readonly #file: string;
  readonly #batchBytes: number[] = [];
  #batch: Item[] = [];
  #characters = 0;

  private constructor(file: string) {
    this.#file = file;
  }

  static async in<Item>(scratchFolder: string): Promise<Spool<Item>> {
    return new Spool(join(await mkdtemp(join(scratchFolder, "spool-")), "batches"));
  }

  /** `characters` is roughly how much text the item holds. */
  add(item: Item, characters: number): void {
    if (this.#characters >= BATCH_CHARACTERS) {
      const bytes = serialize(this.#batch);
      writeFileSync(this.#file, bytes, { flag: "a", mode: OWNER_ONLY.file });
      this.#batchBytes.push(bytes.length);
      [this.#batch, this.#characters] = [[], 0];
    }
    this.#batch.push(item);
    this.#characters += characters;
  }

  *[Symbol.iterator](): Generator<Item> {
    if (this.#batchBytes.length > 0) {
      const buffer = Buffer.allocUnsafe(this.#batchBytes.reduce((a, b) => Math.max(a, b)));
      const descriptor = openSync(this.#file, "r");
      try {
        for (const size of this.#batchBytes) {
          yield* deserialize(buffer.subarray(0, readSync(descriptor, buffer, 0, size, null))) as Item[];
        }
      } finally {
        closeSync(descriptor);
      }
    }
    yield* this.#batch;
  }
}
