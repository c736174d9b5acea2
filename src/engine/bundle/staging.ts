import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { OWNER_ONLY } from "../scratch.ts";

/** A member of a bundle that is being made. `file` is a private copy, so what is inspected is what is packed. */
export interface Member {
  path: string;
  file: string;
  size: number;
  sha256: string;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Collects members in a scratch folder. Copies are numbered, so no member's name reaches this disk. */
export class Staging {
  readonly members: Member[] = [];
  readonly folder: string;
  #copies = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  async add(path: string, chunks: Chunks): Promise<Member> {
    const file = join(this.folder, `member-${this.#copies++}`);
    const hash = createHash("sha256");
    let size = 0;
    const handle = await open(file, "wx", OWNER_ONLY.file);
    try {
      for await (const chunk of chunks) {
        size += chunk.length;
        const written = handle.writeFile(chunk);
        hash.update(chunk);
        await written;
      }
    } finally {
      await handle.close();
    }
    const member = { path, file, size, sha256: hash.digest("hex") };
    this.members.push(member);
    return member;
  }
}
