import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../context.ts";
import { fields, type GitOptions, gitBytes, gitChunks, terminated } from "./git.ts";
import { type Repository, type RunOptions, splitOnce } from "./repository.ts";
import { MODE } from "./status.ts";

/** One path's content in git. */
export interface Version {
  mode: string;
  blob: string;
}

const SETTINGS = {
  "core.protectNTFS": "true",
  "core.protectHFS": "true",
  "diff.renameLimit": "1000",
  // Matches no line. A hunk header would otherwise carry a line from far above the change, cut at 80 bytes.
  "diff.plain.xfuncname": "^x^",
};

/** Whatever the repository's own index uses, ours is one plain file. */
const PLAIN_INDEX = {
  "core.splitIndex": "false",
  "core.sparseCheckout": "false",
  "core.ignoreStat": "false",
  "core.safecrlf": "false",
  "index.sparse": "false",
};

/**
 * A private git folder that borrows a repository's objects and has an index and new objects of its own.
 * Nothing done here reaches the repository, and `run` knows nothing of anyone's config or attributes.
 */
export class Workbench {
  readonly repository: Repository;
  readonly folder: string;
  readonly #context: Context;

  constructor(repository: Repository, scratchFolder: string, context: Context) {
    this.repository = repository;
    this.folder = mkdtempSync(join(scratchFolder, "git-"));
    this.#context = context;
    const files = {
      HEAD: "ref: refs/heads/none\n",
      config: `[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = ${repository.objectFormat}\n`,
      "info/attributes": "* diff=plain\n",
      "objects/info/alternates": `${join(repository.commonFolder, "objects")}\n`,
    };
    mkdirSync(join(this.folder, "refs"));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
  }

  #isolated(options?: RunOptions): GitOptions {
    const home = { HOME: this.folder, XDG_CONFIG_HOME: undefined, GIT_CONFIG_GLOBAL: undefined };
    const env = { ...home, GIT_DIR: this.folder, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
    return { ...options, cwd: this.folder, config: SETTINGS, env: { ...env, ...options?.env } };
  }

  run(args: string[], options?: RunOptions): Promise<Buffer> {
    return gitBytes(args, this.#isolated(options), this.#context);
  }

  /** For moving files between the disk and our index, where the repository's line-ending rules must hold. */
  async runInTree(args: string[], input: string, workingTree = this.repository.root): Promise<void> {
    const env = {
      GIT_DIR: this.repository.gitFolder,
      GIT_WORK_TREE: workingTree,
      GIT_INDEX_FILE: join(this.folder, "index"),
      GIT_OBJECT_DIRECTORY: join(this.folder, "objects"),
    };
    await this.repository.run(args, { input, env, config: PLAIN_INDEX });
  }

  /** The tree of `commit`, or with no commit the empty one, which git knows without storing it. */
  async treeOf(commit: string | undefined): Promise<string> {
    return commit ?? String(await this.run(["hash-object", "-t", "tree", "--stdin"])).trim();
  }

  async readTree(commit: string | undefined): Promise<void> {
    await this.run(["read-tree", commit ?? "--empty"]);
  }

  /** Sets index entries. A path with no version is removed. */
  async setEntries(entries: (readonly [path: string, version: Version | undefined])[]): Promise<void> {
    if (entries.length === 0) return;
    const none = { mode: MODE.absent, blob: "0".repeat(this.repository.objectFormat === "sha1" ? 40 : 64) };
    const records = entries.map(([path, { mode, blob } = none]) => `${mode} ${blob}\t${path}`);
    await this.run(["update-index", "-z", "--index-info"], { input: terminated(records) });
  }

  /** Puts files from the working tree in the index, as `git add` would. */
  async addFiles(paths: string[]): Promise<void> {
    if (paths.length > 0)
      await this.runInTree(["update-index", "--add", "--replace", "-z", "--stdin"], terminated(paths));
  }

  /** Every file in `commit`, or with no commit in the index. */
  async files(commit?: string): Promise<Map<string, Version>> {
    const listing = await this.run(commit ? ["ls-tree", "-r", "-z", commit] : ["ls-files", "--stage", "-z"]);
    return new Map(
      fields(String(listing)).map((record) => {
        const [details, path] = splitOnce(record, "\t");
        const [mode = "", second = "", third = ""] = details.split(" ");
        return [path, { mode, blob: commit ? third : second }];
      }),
    );
  }

  /** The size of each blob, or 0 for one that is not here. */
  async sizes(ids: string[]): Promise<number[]> {
    const input = ids.map((id) => `${id}\n`).join("");
    const lines = String(await this.run(["cat-file", "--batch-check=%(objectsize)"], { input })).split("\n");
    return ids.map((_, index) => Number(lines[index]) || 0);
  }

  /** The content of each blob in turn, from one process and with one held at a time. */
  async *blobs(ids: string[], checkSize?: (index: number, bytes: number) => void): AsyncGenerator<Buffer> {
    if (ids.length === 0) return;
    const options = this.#isolated({ input: `${ids.join("\n")}\n` });
    let header = "";
    let index = 0;
    let blob: { bytes: Buffer; filled: number } | undefined;
    for await (let chunk of gitChunks(["cat-file", "--batch=%(objectsize)", "--buffer"], options, this.#context)) {
      while (chunk.length > 0) {
        if (!blob) {
          const end = chunk.indexOf("\n");
          header += chunk.toString("latin1", 0, end < 0 ? undefined : end);
          if (end < 0) break;
          checkSize?.(index++, Number(header));
          // One byte more, for the line feed that follows each blob.
          blob = { bytes: Buffer.allocUnsafe(Number(header) + 1), filled: 0 };
          [header, chunk] = ["", chunk.subarray(end + 1)];
        }
        const copied = chunk.copy(blob.bytes, blob.filled);
        blob.filled += copied;
        chunk = chunk.subarray(copied);
        if (blob.filled < blob.bytes.length) break;
        yield blob.bytes.subarray(0, -1);
        blob = undefined;
      }
    }
  }
}
