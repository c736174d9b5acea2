import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import type { Context } from "../context.ts";
import { withScratch } from "../scratch.ts";
import { compareCheckout } from "./compare.ts";
import { terminated } from "./git.ts";
import { shownNames } from "./names.ts";
import { type Plan, planChanges } from "./plan.ts";
import { cannotApply, patchesOf, replay, type Unpacked } from "./replay.ts";
import { openRepository } from "./repository.ts";
import { noRepository, notSent, standingOf } from "./standing.ts";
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
export async function applyCode(received: Unpacked, options: ApplyOptions, context: Context): Promise<Applied> {
  const state = received.manifest.git;
  if (!state || patchesOf(received.manifest).length === 0) {
    // The sender may have pushed it all, and this checkout may still lack it.
    const { differences } = await compareCheckout(received, context);
    const remarks = differences.map(({ message, remedy }) => (remedy ? `${message} ${remedy}` : message));
    return { changed: [], notices: ["This hand-off carries no patches.", ...remarks] };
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
    const moved = `The sender also changed the submodule at ${shownNames(plan.submodules)}; \`git am\` brings that in.`;
    const notices = [plan.submodules.length > 0 ? moved : [], notSent(state)?.message ?? []].flat();
    return { changed: plan.changes.map(({ path }) => path).sort(), notices };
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
    if (edited.length > 0) throw cannotApply(`${shownNames(edited)} changed just now.`, "Run the same command again.");
    swapFiles({ root, outgoing, incoming, newFolder, oldFolder });
    remove();
  } catch (error) {
    if (!(error instanceof HalfSwapped)) remove();
    throw error;
  } finally {
    forget();
  }
}
