import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GitFailure } from "./git.ts";
import { isSame } from "./replay.ts";
import { MODE } from "./status.ts";
import type { Version, Workbench } from "./workbench.ts";

export interface Sides {
  /** What both started from. */
  ancestor: Version | undefined;
  ours: Version | undefined;
  /** The sender's versions in order. */
  theirs: (Version | undefined)[];
}

const isFile = (version: Version) => version.mode === MODE.file || version.mode === MODE.executable;

/** What one path becomes, with the changes of both sides. */
export async function merge(bench: Workbench, sides: Sides): Promise<Version | undefined | "conflict"> {
  const { ancestor, ours } = sides;
  const theirs = sides.theirs.at(-1);
  // One of the sender's earlier versions is no work of the receiver's: it came by `git am`, or a pull.
  if ([ancestor, ...sides.theirs].some((version) => isSame(ours, version))) return theirs;
  if (isSame(theirs, ancestor)) return ours;
  if (!ours || !theirs || !isFile(ours) || !isFile(theirs)) return "conflict";

  const mode = theirs.mode === ancestor?.mode ? ours.mode : theirs.mode;
  if (ours.blob === theirs.blob || theirs.blob === ancestor?.blob) return { mode, blob: ours.blob };
  if (ours.blob === ancestor?.blob) return { mode, blob: theirs.blob };
  const blob = ancestor && isFile(ancestor) && (await mergeLines(bench, [ours.blob, ancestor.blob, theirs.blob]));
  return blob ? { mode, blob } : "conflict";
}

async function mergeLines(bench: Workbench, blobs: string[]): Promise<string | undefined> {
  const names = ["ours", "ancestor", "theirs"];
  let index = 0;
  for await (const bytes of bench.blobs(blobs)) await writeFile(join(bench.folder, `${names[index++]}`), bytes);
  // It fails on overlapping changes and on binary files alike.
  const merged = await bench.run(["merge-file", "--stdout", ...names]).catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
  });
  return merged ? String(await bench.run(["hash-object", "-w", "--stdin"], { input: merged })).trim() : undefined;
}
