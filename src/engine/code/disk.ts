import { lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { realPathOf } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { systemCode } from "../errors.ts";
import { typedPath } from "../settings.ts";
import type { Repository } from "./repository.ts";

/** The folders above a path, outermost first: `a` and `a/b` for `a/b/c`. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index));

/** The first thing above `path` that is not a folder, such as a link. */
export function obstacleAbove(root: string, path: string): { path: string; stats: Stats } | undefined {
  for (const folder of foldersAbove(path)) {
    const stats = statOf(join(root, folder));
    if (!stats) return undefined;
    if (!stats.isDirectory()) return { path: folder, stats };
  }
  return undefined;
}

const LONGEST_PATH = 4096;

/** A manifest can name anything. Git gives each file one spelling, which stays inside the tree. */
const isGitPath = (path: string): boolean =>
  path.length <= LONGEST_PATH &&
  !path.includes("\0") &&
  !path
    .replaceAll(sep, "/")
    .split("/")
    .some((part) => /^\.{0,2}$/.test(part));

/** A name that is too long for this disk is not on it. */
function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === "ENAMETOOLONG") return undefined;
    throw error;
  }
}

/** What the working tree has at `path` itself: never through a link, nor under another letter case. */
export function statInTree({ root, config }: Repository, path: string): Stats | undefined {
  if (!isGitPath(path) || obstacleAbove(root, path)) return undefined;
  const file = join(root, path);
  const stats = statOf(file);
  if (!stats || config.get("core.ignorecase") !== "true") return stats;
  const wanted = basename(file).normalize();
  return readdirSync(dirname(file)).some((name) => name.normalize() === wanted) ? stats : undefined;
}

/** Whether a path in the repository is one that the user typed: from the working directory, or as we print it. */
export function namesPath(typed: string[], { root }: Repository, context: Context): (path: string) => boolean {
  const folders = [realPathOf(context.cwd) ?? context.cwd, root];
  const absolute = typed.flatMap((path) => folders.map((cwd) => typedPath(path, { ...context, cwd })));
  const real = new Set(absolute.map((path) => join(realPathOf(dirname(path)) ?? dirname(path), basename(path))));
  return (path) => real.has(join(root, path));
}
