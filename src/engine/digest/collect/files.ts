import { PORTABLE } from "../../transcript/portable.ts";
import { heaviest, thin } from "./bounds.ts";

export interface FileUse {
  path: string;
  reads: number;
  /** Edits that were not undone. */
  edits: number;
}

const KEPT = 500;
const ROOT = `${PORTABLE.project}/`;
const weight = ({ reads, edits }: FileUse) => reads + 3 * edits;

/** A path from the project's root, or `undefined` for one that lies elsewhere. */
export function inProject(path: string): string | undefined {
  if (path === PORTABLE.project) return ".";
  if (path.length > 1024) return undefined;
  if (path.startsWith(ROOT)) return path.slice(ROOT.length);
  return /^(?:[/~$\\]|[A-Za-z]:)/.test(path) ? undefined : path.replace(/^\.\/(?=.)/, "");
}

/** Which of the project's files the session kept coming back to. */
export class Files {
  readonly #uses = new Map<string, FileUse>();

  use(path: string): FileUse {
    let use = this.#uses.get(path);
    if (!use) {
      thin(this.#uses, KEPT, weight);
      use = { path, reads: 0, edits: 0 };
      this.#uses.set(use.path, use);
    }
    return use;
  }

  finish(): FileUse[] {
    return heaviest([...this.#uses.values()], KEPT, weight).map((use) => ({ ...use }));
  }
}
