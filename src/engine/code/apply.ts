import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import type { Manifest } from "../bundle/manifest.ts";
import type { Context } from "../context.ts";
import { withScratch } from "../scratch.ts";
import { someOf } from "../wording.ts";
import { terminated } from "./git.ts";
import { cannotApply, type Plan, planChanges } from "./plan.ts";
import { patchesOf, replay } from "./replay.ts";
import { openRepository } from "./repository.ts";
import { noRepository, standingOf } from "./standing.ts";
import { HalfSwapped, swapFiles } from "./swap.ts";
import { requireTrust, type TrustOptions } from "./trust.ts";
import { Workbench } from "./workbench.ts";

export type ApplyOptions = TrustOptions;

export interface Applied {
  /** From the repository's root. Empty if the checkout already had it all. */
  changed: string[];
  notices: string[];
}

/** Brings the sender's changes into the working tree, all or nothing. The receiver's index and HEAD stay as they are. */
export async function applyCode(
  received: { path: string; manifest: Manifest },
  options: ApplyOptions,
  context: Context,
): Promise<Applied> {
  const state = received.manifest.git;
  if (!state || patchesOf(received.manifest).length === 0) {
    return { changed: [], notices: ["This hand-off carries no code, so there was nothing to apply."] };
  }
  const repository = await openRepository(context.cwd, context);
  const standing = repository ? await standingOf(repository, state) : noRepository(state);
  if (!repository || standing?.remedy) throw cannotApply(standing?.message ?? "", standing?.remedy ?? "");

  return withScratch(context, async (scratch) => {
    const bench = new Workbench(repository, scratch, context);
    const plan = await planChanges(bench, await replay(bench, received, context), state, context);
    if (plan.changes.length > 0) {
      await requireTrust(bench, plan, options, context);
      await write(bench, plan);
    }
    const moved = `The sender also changed the submodule at ${someOf(plan.submodules)}; \`git am\` brings that in.`;
    return { changed: plan.changes.map(({ path }) => path).sort(), notices: plan.submodules.length > 0 ? [moved] : [] };
  });
}

/** Git writes the new files into an empty folder inside the working tree, and they are renamed into place from there. */
async function write(bench: Workbench, { changes, stale }: Plan): Promise<void> {
  const { root } = bench.repository;
  const incoming = changes.filter(({ after }) => after).map(({ path }) => path);
  const outgoing = changes.filter(({ before }) => before).map(({ path }) => path);
  await bench.setEntries(changes.map(({ path, after }) => [path, after]));

  const folder = mkdtempSync(join(root, ".overtoyou-"));
  const [newFolder, oldFolder] = [join(folder, "new"), join(folder, "old")];
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const forget = onExit(remove);
  try {
    mkdirSync(newFolder);
    await bench.runInTree(["checkout-index", "-z", "--stdin"], terminated(incoming), newFolder);
    const edited = stale();
    if (edited.length > 0) throw cannotApply(`${someOf(edited)} changed just now.`, "Run the same command again.");
    swapFiles({ root, outgoing, incoming, newFolder, oldFolder });
    remove();
  } catch (error) {
    if (!(error instanceof HalfSwapped)) remove();
    throw error;
  } finally {
    forget();
  }
}
