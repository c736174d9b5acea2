import { join } from "node:path";
import { discard } from "../scratch.ts";
import { deflate } from "./gzip.ts";
import { type Chunks, type Measure, writeMeasured, writing } from "./hashing.ts";

export type { Chunks };

/** A member of a bundle that is being made. `file` is a private copy, so what is inspected is what is packed. */
export interface Member extends Measure {
  path: string;
  file: string;
  /** A file that holds the same content, compressed. */
  deflated?: string | undefined;
}

/** Collects members in a scratch folder. Copies are numbered, so no member's name reaches this disk. */
export class Staging {
  readonly members: Member[] = [];
  readonly folder: string;
  #copies = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Content that is still being made, as a transcript is, is compressed meanwhile on another core. No chunk is kept. */
  async add(path: string, chunks: Chunks): Promise<Member> {
    const file = join(this.folder, `member-${this.#copies++}`);
    const deflated = Symbol.asyncIterator in chunks ? `${file}.deflated` : undefined;
    const written = await writeMeasured(file, deflated ? deflatingTo(deflated, chunks) : chunks);
    const member = { path, file, deflated, ...written };
    this.members.push(member);
    return member;
  }

  /** Frees the disk of the copies, once they are packed. */
  discardCopies(): void {
    for (const { file, deflated } of this.members) if (deflated) [file, deflated].forEach(discard);
  }
}

async function* deflatingTo(file: string, chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const { plain } of writing(file, deflate(chunks), ({ deflated }) => deflated)) yield plain;
}
