import { join } from "node:path";
import { type Chunks, type Measure, writeMeasured } from "./hashing.ts";

export type { Chunks };

/** A member of a bundle that is being made. `file` is a private copy, so what is inspected is what is packed. */
export interface Member extends Measure {
  path: string;
  file: string;
}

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
    const member = { path, file, ...(await writeMeasured(file, chunks)) };
    this.members.push(member);
    return member;
  }
}
