import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { size } from "../wording.ts";
import type { Commit } from "./history.ts";
import { withSoundHeaders } from "./patch-headers.ts";
import { MODE } from "./status.ts";
import type { Version, Workbench } from "./workbench.ts";

export interface FileChange {
  path: string;
  /** The source of a rename. */
  from?: string | undefined;
  before: Version | undefined;
  after: Version | undefined;
}

export interface Diff {
  files: FileChange[];
  /** Empty unless a patch was asked for. */
  patch: Buffer;
}

/** Every path that the diffs name, with both ends of a rename. */
export const pathsOf = (diffs: Diff[]): string[] => [
  ...new Set(diffs.flatMap(({ files }) => files.flatMap(({ path, from }) => [from ?? path, path]))),
];

const LIST = ["-r", "-z", "--raw", "--no-abbrev"];
export const RENAMES = "--find-renames";
/** One line of context is the least that `git am` takes, and each further line is more that must be inspected. */
export const PATCH = [RENAMES, "--patch", "--binary", "--full-index", "--unified=1"];

export const LEAVE_OUT = "Leave the largest files out with --exclude GLOB, or all code with --no-code.";

const patchLimit = ({ limits: { artifactBytes } }: Context) => ({
  bytes: artifactBytes,
  failure: new Failure("past-limit", `The patches are over ${size(artifactBytes)}.`, { remedy: LEAVE_OUT }),
});

const COLON = 0x3a;
/** `diff-tree --stdin` echoes a line that names no commit. No line of a patch looks like this one. */
const BETWEEN = "#\n";

/** Reads the output of `LIST`, and of `PATCH` after it, from `start` up to the next `BETWEEN`. */
function parseDiff(output: Buffer, start = 0): Diff & { end: number } {
  let position = start;
  function field(): string {
    const end = output.indexOf(0, position);
    const text = output.toString("utf8", position, end);
    position = end + 1;
    return text;
  }
  const version = (mode = "", blob = "") => (mode === MODE.absent ? undefined : { mode, blob });

  const files: FileChange[] = [];
  while (output[position] === COLON) {
    const [modeBefore, modeAfter, blobBefore, blobAfter, status] = field().slice(1).split(" ");
    const from = status?.startsWith("R") ? field() : undefined;
    files.push({ path: field(), from, before: version(modeBefore, blobBefore), after: version(modeAfter, blobAfter) });
  }
  if (output[position] !== 0) return { files, patch: Buffer.alloc(0), end: position };
  const end = output.indexOf(`\n${BETWEEN}`, position) + 1 || output.length;
  return { files, patch: withSoundHeaders(output.subarray(position + 1, end), files), end };
}

/** Each commit against its first parent, from one process. `skipped` are files and folders to leave out. */
export async function diffCommits(
  bench: Workbench,
  commits: Commit[],
  flags: string[],
  skipped: string[],
  context: Context,
): Promise<Diff[]> {
  if (commits.length === 0) return [];
  const input = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(" ")}\n${BETWEEN}`).join("");
  const pathspecs = skipped.map((path) => `:(exclude,literal)${path}`);
  const args = ["diff-tree", "--stdin", "--root", "--no-commit-id", ...LIST, ...flags, "--", ...pathspecs];
  const output = await bench.run(args, { input, limit: patchLimit(context) });
  let position = 0;
  return commits.map(() => {
    const diff = parseDiff(output, position);
    position = diff.end + BETWEEN.length;
    return diff;
  });
}

/** The workbench's index against a tree. */
export async function diffIndex(bench: Workbench, tree: string, flags: string[], context: Context): Promise<Diff> {
  return parseDiff(
    await bench.run(["diff-index", "--cached", ...LIST, ...flags, tree], { limit: patchLimit(context) }),
  );
}

export interface Lines {
  before: Set<number>;
  after: Set<number>;
}

const HEADER = /\n(?:index (\w+\.\.\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/g;

/** Which lines of each changed file a patch shows, by `linesKey`. A file that is not listed travels whole. */
export function shownLines(patch: Buffer): Map<string, Lines> {
  const shown = new Map<string, Lines>();
  const add = (lines: Set<number>, first = "", length = "1") => {
    for (let offset = 0; offset < Number(length); offset++) lines.add(Number(first) + offset);
  };
  let key = "";
  for (const [, blobs, ...hunk] of patch.toString("latin1").matchAll(HEADER)) {
    key = blobs ?? key;
    if (blobs) continue;
    const lines = shown.get(key) ?? { before: new Set(), after: new Set() };
    add(lines.before, hunk[0], hunk[1]);
    add(lines.after, hunk[2], hunk[3]);
    shown.set(key, lines);
  }
  return shown;
}

/** A file that becomes a link, or the reverse, is written as a whole removal and a whole addition. */
export const changesType = ({ before, after }: FileChange): boolean =>
  before?.mode.slice(0, 3) !== after?.mode.slice(0, 3);

export const linesKey = ({ before, after }: FileChange): string => `${before?.blob}..${after?.blob}`;

/** `git am` and `git apply` take a message line that starts like this for the start of the patch. */
const LOOKS_LIKE_PATCH = /^(?=diff -|---|Index: |@@ -|From )/gm;

/** What `git format-patch` writes before the diff, with nothing encoded or folded, so that it can be searched. */
export function mailHeader({ id, author, authorDate, subject, body }: Commit): string {
  return [
    `From ${id} Mon Sep 17 00:00:00 2001`,
    `From: ${author}`,
    `Date: ${authorDate}`,
    `Subject: [PATCH] ${subject}`,
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=UTF-8",
    "Content-Transfer-Encoding: 8bit",
    "",
    body.trimEnd().replace(LOOKS_LIKE_PATCH, " "),
    "---\n",
  ].join("\n");
}
