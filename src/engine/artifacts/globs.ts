import { foldersAbove } from "../code/disk.ts";

/** The outermost folder above a path that the globs match, or else the path itself if they match that. */
export type GlobMatcher = (path: string) => string | undefined;

/**
 * Globs as in `.gitignore`: one with no slash matches a name at any depth, and a folder stands for all that is in it.
 * A path pasted from our own output matches itself, whatever characters it holds.
 */
export async function matchGlobs(globs: string[]): Promise<GlobMatcher> {
  const patterns = globs.map((glob) => glob.replace(/^(["'])(.*)\1$/, "$2").replace(/(?<=.)\/+$/, "")).filter(Boolean);
  if (patterns.length === 0) return () => undefined;
  const { default: picomatch } = await import("picomatch");
  const anchored = patterns.map((pattern) => (pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`));
  // Without the flag, no glob reaches past a line break in a name.
  const isMatch = picomatch(anchored, { dot: true, nonegate: true, flags: "s" });
  if (patterns.includes(".")) return (path) => foldersAbove(path)[0] ?? path;
  return (path) => [...foldersAbove(path), path].find((each) => patterns.includes(each) || isMatch(each));
}
