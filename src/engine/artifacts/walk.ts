// Reads are synchronous: for thousands of small files, the thread pool costs more than the reading.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Context } from "../context.ts";
import { Failure, ifMissing, systemCode } from "../errors.ts";
import { typedPath } from "../settings.ts";
import { size } from "../wording.ts";

export interface NamedFile {
  /** As the sender would type it: from the working directory if it lies inside, and otherwise in full. */
  path: string;
  /** The same with nothing of this machine in it: outside the working directory, from the named base name on. */
  name: string;
  realPath: string;
}

/** `path` from `folder`, written with `/`, unless it lies outside. */
export function pathInside(folder: string, path: string): string | undefined {
  const route = relative(folder, path);
  return isAbsolute(route) || route.split(sep)[0] === ".." ? undefined : route.replaceAll(sep, "/");
}

/** A name is bytes, and one that is not UTF-8 cannot be written back as text. */
export const isGarbled = (path: string): boolean => path.includes("\ufffd");

/** Where a path really is, if it leads anywhere. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    return systemCode(error) === "ELOOP" ? undefined : ifMissing(error);
  }
}

export interface Walk {
  files: NamedFile[];
  /** What was passed over, and why. */
  notices: string[];
}

/** The files that `paths` name, each once. A path that is itself a link is followed, since the sender chose it. */
export function walk(paths: string[], context: Context, isExcluded?: (name: string) => boolean): Walk {
  const files = new Map<string, NamedFile>();
  const notices = new Set<string>();

  function visit(folder: NamedFile, top: string): void {
    for (const entry of readdirSync(folder.realPath, { withFileTypes: true })) {
      const below = (parent: string) => (parent ? `${parent}/${entry.name}` : entry.name);
      const child = { path: below(folder.path), name: below(folder.name), realPath: join(folder.realPath, entry.name) };
      if (isExcluded?.(child.name)) continue;
      if (isGarbled(entry.name) && !existsSync(child.realPath)) {
        throw new Failure("bad-name", `A name in ${folder.path || "this folder"} is not UTF-8.`, {
          remedy: "Rename that file or folder; `ls -b` shows which it is.",
        });
      }
      if (entry.name === ".git") notices.add(`${child.path} is git's own and was left out.`);
      else if (entry.isDirectory()) visit(child, top);
      else if (entry.isFile()) files.set(child.path, child);
      else if (entry.isSymbolicLink()) follow(child, top);
      else notices.add(`${child.path} is not a regular file and was left out.`);
    }
  }

  function follow(link: NamedFile, top: string): void {
    const realPath = realPathOf(link.realPath);
    const inside = realPath && pathInside(top, realPath);
    if (realPath && inside && !inside.split("/").includes(".git") && statSync(realPath).isFile()) {
      files.set(link.path, { ...link, realPath });
    } else notices.add(`${link.path} is a link that leads to no file in the named folder, and was not followed.`);
  }

  for (const typed of paths) {
    const named = locate(typed, context);
    const stats = statSync(named.realPath);
    if (stats.isDirectory()) visit(named, named.realPath);
    else if (!stats.isFile()) throw notRegular(typed);
    else if (!isExcluded?.(named.name)) files.set(named.path, named);
  }
  return { files: [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), notices: [...notices].sort() };
}

function locate(typed: string, context: Context): NamedFile {
  // An empty string is an unset shell variable, and must not mean the whole working directory.
  const absolute = typed.trim() && typedPath(typed, context);
  const realPath = absolute && realPathOf(absolute);
  if (!realPath) throw new Failure("file-not-found", `There is no file or folder "${typed}".`);
  const inside =
    pathInside(context.cwd, absolute) ??
    pathInside(realpathSync.native(context.cwd), join(realpathSync.native(dirname(absolute)), basename(absolute)));
  return { path: inside ?? absolute, name: inside ?? basename(absolute), realPath };
}

const notRegular = (path: string) =>
  new Failure("usage", `${path} is not a regular file or a folder.`, { remedy: "Save its content to a file first." });

export function refuseOversized(path: string, bytes: number, { limits }: Context, remedy?: string): void {
  if (bytes <= limits.artifactBytes) return;
  const message = `${path} is ${size(bytes)}, and the limit for one file is ${size(limits.artifactBytes)}.`;
  throw new Failure("past-limit", message, remedy ? { remedy } : {});
}

/** Reads a file once. Opening does not block, in case it has become a pipe since it was listed. */
export function readWhole({ path, realPath }: NamedFile, context: Context): Buffer {
  const descriptor = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw notRegular(path);
    refuseOversized(path, stats.size, context);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
