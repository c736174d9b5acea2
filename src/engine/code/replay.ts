import { join } from "node:path";
import type { Manifest } from "../bundle/manifest.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { size } from "../wording.ts";
import { diffIndex } from "./diff.ts";
import { GitFailure } from "./git.ts";
import { shownName } from "./names.ts";
import type { Repository } from "./repository.ts";
import { MODE } from "./status.ts";
import type { Version, Workbench } from "./workbench.ts";

export interface Unpacked {
  path: string;
  manifest: Manifest;
}

/** One path as the patches have it. A missing version means no file. */
export interface Lineage {
  base: Version | undefined;
  /** After each patch that changes it. The last is the sender's. */
  versions: (Version | undefined)[];
}

const LONGEST_LINK_BYTES = 4096;
const GIT_MEMORY_BYTES = 4 * LIMITS.artifactBytes;

export const cannotApply = (message: string, remedy: string): Failure =>
  new Failure("cannot-apply", message, { remedy: `Nothing was changed. ${remedy}` });

export const isSame = (one: Version | undefined, other: Version | undefined): boolean =>
  one?.blob === other?.blob && one?.mode === other?.mode;

/** In the manifest's order, which is the order that they apply in. */
export const patchesOf = ({ files }: Manifest): Manifest["files"] =>
  files.filter(({ path }) => /^code\/[^/]+\.patch$/.test(path));

/**
 * Applies the patches to the base commit in the workbench's index, where a forged one can reach no file.
 * What they touch is then read back from git, never from the patches or the manifest.
 */
export async function replay(
  bench: Workbench,
  { path: folder, manifest }: Unpacked,
  context: Context,
): Promise<Map<string, Lineage>> {
  const base = manifest.git?.base;
  const patches = patchesOf(manifest);
  const { codeCommits, artifactBytes } = context.limits;
  if (patches.length > codeCommits + 1 || patches.some((patch) => patch.size > 2 * artifactBytes)) {
    throw new Failure(
      "unsafe-patch",
      `There are more than ${codeCommits} patches, or one is over ${size(2 * artifactBytes)}.`,
    );
  }
  const [baseTree] = await Promise.all([bench.treeOf(base), bench.readTree(base)]);
  // A few bytes of binary patch can ask for gigabytes.
  const env = { GIT_ALLOC_LIMIT: String(GIT_MEMORY_BYTES) };
  const lineages = new Map<string, Lineage>();
  for (const [done, { path: member }] of patches.entries()) {
    context.progress({ step: "Reading the patches", done, total: patches.length });
    await bench.run(["apply", "--cached", "--whitespace=nowarn", join(folder, member)], { env }).catch((error) => {
      if (!(error instanceof GitFailure)) throw error;
      const unfetched = /^error: failed to read (.*)/m.exec(error.stderr)?.[1];
      if (base && unfetched && isPartialClone(bench.repository)) {
        throw cannotApply(
          `This partial clone has not fetched the base commit's ${shownName(unfetched)}.`,
          `Have git fetch the files with \`git diff --stat ${base.slice(0, 12)}\`; widen a sparse checkout first.`,
        );
      }
      throw new Failure(
        "unsafe-patch",
        `Git refuses ${shownName(member)} on its own base commit: ${shownName(error.stderr)}`,
      );
    });
    const { files } = await diffIndex(bench, baseTree, [], context);
    for (const { path, before } of files) if (!lineages.has(path)) lineages.set(path, { base: before, versions: [] });
    const changed = new Map(files.map(({ path, after }) => [path, after]));
    for (const [path, { base, versions }] of lineages) {
      const version = changed.has(path) ? changed.get(path) : base;
      if (versions.length === 0 || !isSame(version, versions.at(-1))) versions.push(version);
    }
  }
  await refuseInflated(bench, lineages, context);
  return lineages;
}

const isPartialClone = ({ config }: Repository): boolean => config.keys().some((key) => key.endsWith(".promisor"));

/** One line of a patch can copy a large file, and a thousand such lines would fill the disk. */
async function refuseInflated(bench: Workbench, lineages: Map<string, Lineage>, { limits }: Context): Promise<void> {
  const changed = [...lineages.values()].flatMap(({ versions }) => versions.at(-1) ?? []);
  const sizes = await bench.sizes(changed.map(({ blob }) => blob));
  if (sizes.some((bytes, index) => changed[index]?.mode === MODE.link && bytes > LONGEST_LINK_BYTES)) {
    throw new Failure("unsafe-patch", "A patch makes a link whose target is longer than any path.");
  }
  const total = sizes.reduce((sum, bytes) => sum + bytes, 0);
  if (total <= limits.bundleBytes) return;
  throw new Failure(
    "unsafe-patch",
    `The patches would write ${size(total)}; the limit is ${size(limits.bundleBytes)}.`,
  );
}
