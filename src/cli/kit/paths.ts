import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { Failure, ifMissing } from "../../engine/errors.ts";

/** The rest of `path`, with forward slashes, if it lies in `parent` or is `parent`. */
export function pathWithin(parent: string, path: string): string | undefined {
  const inner = relative(parent, path);
  return inner.split(sep)[0] === ".." || isAbsolute(inner) ? undefined : inner.replaceAll(sep, "/");
}

/** The real path of something that may not exist yet. */
export async function realPathSoFar(path: string): Promise<string> {
  const real = await realpath(path).catch(ifMissing);
  return real ?? (dirname(path) === path ? path : join(await realPathSoFar(dirname(path)), basename(path)));
}

/** A repository can hold links, and writing through one would change a file that the Operator was never shown. */
export async function refuseLinks(repository: string, names: string[]): Promise<void> {
  const steps = names.flatMap((name) => name.split("/").map((_, index, all) => all.slice(0, index + 1).join("/")));
  for (const step of new Set(steps)) {
    if ((await lstat(join(repository, step)).catch(ifMissing))?.isSymbolicLink()) {
      throw new Failure("kit-refused", `${join(repository, step)} is a link, and nothing is written through a link.`, {
        remedy: "Nothing was written. Replace the link with the real thing.",
      });
    }
  }
}
