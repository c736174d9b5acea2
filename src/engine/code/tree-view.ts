import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { pathInside } from "../artifacts/walk.ts";
import { systemCode } from "../errors.ts";
import { decodeText } from "../text.ts";
import type { FileChange } from "./diff.ts";
import { MODE } from "./status.ts";
import type { Workbench } from "./workbench.ts";

/** Linux gives up after as many. */
const MOST_LINKS = 40;
const LARGEST_TEXT_BYTES = 1 << 20;

/** A name as the most forgiving file system reads it. */
export const fold = (path: string): string =>
  path
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}|[. ]+(?=\/|$)/gu, "")
    .toLowerCase();

/** What cannot be read here cannot be read by a host either. */
function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

const statOf = (file: string) => unlessUnreadable(() => lstatSync(file, { throwIfNoEntry: false }));

/** The working tree as it would be after some changes, with nothing written. With none, it is the tree as it is. */
export class TreeView {
  /** The target of each link that the changes bring, by its path from the repository's root. */
  readonly newLinks = new Map<string, string>();
  readonly changes: Map<string, FileChange>;
  readonly #foldedLinks = new Map<string, string>();
  readonly #targets = new Map<string, string | undefined>();
  readonly #bench: Workbench;

  private constructor(bench: Workbench, changes: FileChange[]) {
    this.#bench = bench;
    this.changes = new Map(changes.map((change) => [change.path, change]));
  }

  static async after(changes: FileChange[], bench: Workbench): Promise<TreeView> {
    const view = new TreeView(bench, changes);
    const links = changes.flatMap(({ path, after }) => (after?.mode === MODE.link ? { path, blob: after.blob } : []));
    for await (const bytes of bench.blobs(links.map(({ blob }) => blob))) {
      const path = links[view.newLinks.size]?.path ?? "";
      // Git ends the target at its first NUL.
      const [target = ""] = String(bytes).split("\0");
      view.newLinks.set(path, target);
      view.#foldedLinks.set(fold(path), target);
    }
    return view;
  }

  #targetOf(file: string): string | undefined {
    const path = pathInside(this.#bench.repository.root, file) ?? "";
    if (this.changes.has(path)) return this.newLinks.get(path);
    return statOf(file)?.isSymbolicLink() ? readlinkSync(file) : this.#foldedLinks.get(fold(path));
  }

  /** Where an absolute path ends, and the links on the way. Unlike `realpath`, it need not lead to anything yet. */
  follow(file: string): { end: string; links: string[] } {
    const links: string[] = [];
    const parts: string[] = [];
    let end = "";
    function turnTo(path: string): void {
      const { root } = parse(path);
      end = root || end;
      parts.unshift(...path.slice(root.length).replaceAll(sep, "/").split("/"));
    }
    turnTo(file);
    while (parts.length > 0 && links.length <= MOST_LINKS) {
      const next = join(end, parts.shift() ?? "");
      if (!this.#targets.has(next)) this.#targets.set(next, this.#targetOf(next));
      const target = this.#targets.get(next);
      if (target === undefined) end = next;
      else {
        links.push(next);
        turnTo(target);
      }
    }
    return { end, links };
  }

  /** The content of a small file at the end of `follow`. */
  async text(file: string): Promise<string> {
    const isSmall = (bytes = 0) => bytes > 0 && bytes <= LARGEST_TEXT_BYTES;
    const change = this.changes.get(pathInside(this.#bench.repository.root, file) ?? "");
    if (!change) {
      const stats = statOf(file);
      return (stats?.isFile() && isSmall(stats.size) && unlessUnreadable(() => decodeText(readFileSync(file)))) || "";
    }
    const blob = change.after?.blob;
    if (!blob || !isSmall((await this.#bench.sizes([blob]))[0])) return "";
    return decodeText(await this.#bench.run(["cat-file", "blob", blob]));
  }
}
