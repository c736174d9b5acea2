import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { projectRoot } from "../project.ts";
import { fields, GitFailure, type GitOptions, git, ifNo, terminated } from "./git.ts";

export type RunOptions = Omit<GitOptions, "cwd">;

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** This worktree's own git folder, and the one that all worktrees share. */
  gitFolder: string;
  commonFolder: string;
  objectFormat: string;
  shallow: boolean;
  /** Absent before the first commit. */
  head: string | undefined;
  /** The last value of each key. Git writes a key's first and last parts in lower case. */
  config: Map<string, string>;
  /** The names of the filter drivers that the config defines. */
  filters: Set<string>;
  /** Runs git at `root`, with every filter off. */
  run(args: string[], options?: RunOptions): Promise<string>;
}

const LOCATE = [
  ...["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"],
  ...["--is-inside-work-tree", "--show-object-format", "--is-shallow-repository", "--revs-only", "HEAD"],
];
const NO_WORKING_TREE = /not a git repository|must be run in a work tree|cannot change to|cannot use bare repository/;

/** The repository around `folder`. There is none without a working tree, or without git. */
export async function openRepository(folder: string, context: Context): Promise<Repository | undefined> {
  if (!existsSync(join(await projectRoot(folder, context), ".git"))) return undefined;
  const answers = await Promise.all([
    git(LOCATE, { cwd: folder }, context),
    git(["config", "--list", "-z", "--show-scope"], { cwd: folder }, context),
  ]).catch((error) => {
    if (error instanceof GitFailure && (error.status === undefined || NO_WORKING_TREE.test(error.stderr))) return;
    throw error;
  });
  if (!answers) return undefined;
  const [top = "", gitFolder = "", commonFolder = "", inside, objectFormat = "", shallow, head] =
    answers[0].split("\n");
  // An older git echoes the flag that it does not know, and would ignore the settings that keep it from running things.
  if (top.startsWith("--")) throw new Failure("git-failed", "Git is older than 2.31.", { remedy: "Upgrade git." });
  // `core.worktree` can point anywhere, such as at the home folder.
  if (inside !== "true" || !existsSync(join(top, ".git"))) return undefined;

  const root = resolve(top);
  const config = parseConfig(answers[1]);
  const filters = new Set([...config.keys()].flatMap((key) => /^filter\.(.*)\.\w+$/.exec(key)?.[1] ?? []));
  const filtersOff = [...filters].flatMap((name) =>
    ["clean", "smudge", "process", "required"].map((key) => [`filter.${name}.${key}`, ""]),
  );
  return {
    root,
    gitFolder: resolve(gitFolder),
    commonFolder: resolve(commonFolder),
    objectFormat,
    shallow: shallow === "true",
    head: head || undefined,
    config,
    filters,
    run: (args, options) =>
      git(args, { ...options, cwd: root, config: { ...Object.fromEntries(filtersOff), ...options?.config } }, context),
  };
}

/** Each entry follows its scope. Those of the command's own scope are our overrides, not the user's settings. */
function parseConfig(listing: string): Map<string, string> {
  const entries = fields(listing).filter((_, index, all) => index % 2 === 1 && all[index - 1] !== "command");
  return new Map(entries.map((entry) => splitOnce(entry, "\n")));
}

export function splitOnce(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Those of `paths` that git would pass through a program, such as Git LFS or git-crypt. We run none. */
export async function filteredPaths(repository: Repository, paths: string[]): Promise<Set<string>> {
  if (repository.filters.size === 0 || paths.length === 0) return new Set();
  const answer = fields(await repository.run(["check-attr", "--stdin", "-z", "filter"], { input: terminated(paths) }));
  return new Set(paths.filter((_, index) => repository.filters.has(answer[index * 3 + 2] ?? "")));
}

/** Every folder in HEAD. Any other is new. */
export async function trackedFolders({ head, run }: Repository): Promise<Set<string>> {
  return new Set(head ? fields(await run(["ls-tree", "-r", "-d", "-z", "--name-only", head])) : []);
}

/** Those of `ids` that are commits in this repository. */
export async function knownCommits(repository: Repository, ids: string[]): Promise<string[]> {
  const input = ids.map((id) => `${id}\n`).join("");
  const types = (await repository.run(["cat-file", "--batch-check=%(objecttype)"], { input })).split("\n");
  return ids.filter((_, index) => types[index] === "commit");
}

/** The latest commit that `head` shares with any of `others`. */
export async function mergeBase(repository: Repository, head: string, others: string[]): Promise<string | undefined> {
  return (await repository.run(["merge-base", head, ...others]).catch(ifNo))?.trim();
}

const REMOTE_URL =
  /^(?:(?!file:)[a-z][a-z+]*:\/\/(?:.*@)?([\w.-]+)(?::\d+)?\/|(?:.*@)?([\w.-]{2,}):(?!\/\/)\/?)([^?#@]*)(?:[?#][^@]*)?$/i;

/** Where to clone from, as `host/path`: with no user, password or query, and never a folder on this machine. */
export function remoteAddress({ config }: Repository): string | undefined {
  const url = config.get("remote.origin.url") ?? [...config].find(([key]) => /^remote\..+\.url$/.test(key))?.[1];
  const [, urlHost, sshHost, path] = REMOTE_URL.exec(url ?? "") ?? [];
  return path ? `${(urlHost ?? sshHost)?.toLowerCase()}/${path.replace(/(?:\.git)?\/?$/, "")}` : undefined;
}
