import type { Limits } from "../../limits.ts";
import { count, size } from "../../wording.ts";

/** What a container holds: a file, text that a reader of the document would see, or a picture. */
export type Part = { name?: string; bytes: Buffer } | { name: string; text: string } | { name: string; picture: true };

/** The default export of each `containers/<format>.ts`. Whatever it throws means that the file cannot be read. */
export type OpenContainer = (bytes: Buffer, allowance: Allowance) => AsyncIterable<Part>;

export class Unreadable extends Error {
  readonly rule: string;

  constructor(rule: string, reason: string) {
    super(reason);
    this.rule = rule;
  }
}

export const encrypted = (): Unreadable => new Unreadable("encrypted", "is encrypted, so it cannot be checked");

/** Bytes beside a container's own, such as a second file appended to it, are a file too unless they are only padding. */
export function* beside(bytes: Buffer): Generator<Part> {
  const start = bytes.findIndex((byte) => byte !== 0);
  if (start >= 0) yield { bytes: bytes.subarray(start) };
}

/** What one file may unfold to, over all its levels. */
export class Allowance {
  readonly #limits: Limits;
  #bytes = 0;
  #members = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  inflate(bytes: number): void {
    const most = this.#limits.archiveInflatedBytes;
    this.#bytes += bytes;
    if (this.#bytes > most) throw new Unreadable("archive-past-limit", `inflates to more than ${size(most)}`);
  }

  member(): void {
    const most = this.#limits.archiveMembers;
    if (++this.#members > most) throw new Unreadable("archive-past-limit", `holds more than ${count(most, "file")}`);
  }
}
