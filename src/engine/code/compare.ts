import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { withScratch } from "../scratch.ts";
import { count } from "../wording.ts";
import { statInTree } from "./disk.ts";
import { shownNames } from "./names.ts";
import { planChanges } from "./plan.ts";
import { replay, type Unpacked } from "./replay.ts";
import { openRepository, type Repository } from "./repository.ts";
import { type Difference, noRepository, notSent, standingOf } from "./standing.ts";
import type { GitState } from "./state.ts";
import { MODE, readStatus } from "./status.ts";
import { Workbench } from "./workbench.ts";

export type { Difference };

export interface Comparison {
  differences: Difference[];
  /** Whether `--apply` has something to do here, and a base to do it on. */
  canApply: boolean;
}

type Change = GitState["changes"][number];

/** How the checkout in the working directory differs from the sender's. It changes nothing. */
export async function compareCheckout(received: Unpacked, context: Context): Promise<Comparison> {
  const state = received.manifest.git;
  if (!state) return { differences: [], canApply: false };
  const differences = await differencesFrom(received, state, context).catch((error) => {
    // A broken checkout is no reason to withhold the Digest.
    if (!(error instanceof Failure) && !systemCode(error)) throw error;
    return [{ ...noRepository(state), message: `This checkout could not be compared: ${error.message}` }];
  });
  const unsent = notSent(state);
  if (unsent) differences.push(unsent);
  const pending = differences.some(({ kind }) => kind === "not-applied");
  return { differences, canApply: pending && !differences.some(({ remedy }) => remedy) };
}

async function differencesFrom(received: Unpacked, state: GitState, context: Context): Promise<Difference[]> {
  const repository = await openRepository(context.cwd, context);
  if (!repository) return [noRepository(state)];
  const [standing, status] = await Promise.all([standingOf(repository, state), readStatus(repository)]);
  if (standing?.kind === "another-repository") return [standing];
  const differences = standing ? [standing] : [];

  // A forged manifest could have one large file read a hundred thousand times.
  const distinct = new Map(state.changes.map((change) => [change.path, change]));
  const sent = [...distinct.values()].filter((change) => change.sent && change.mode !== MODE.submodule);
  const present = new Set(sent.filter((change) => isPresent(change, repository, context)));
  const theirs = new Set([...present].flatMap(({ path, from }) => [path, from]));
  const own = status.dirty.map(({ path }) => path).filter((path) => !theirs.has(path));
  if (own.length > 0) {
    differences.push({
      kind: "dirty",
      message: `This checkout has uncommitted changes of its own: ${shownNames(own)}.`,
    });
  }
  const lacking = sent.filter((change) => !present.has(change)).map(({ path }) => path);
  const touched = new Set([...own, ...status.untracked]);
  const mayBeMerged = standing ? standing.kind === "ahead" : lacking.some((path) => touched.has(path));
  if (lacking.length > 0 && !(mayBeMerged && (await isMergedIn(received, state, repository, context)))) {
    const message = `This checkout lacks the sender's version of ${count(lacking.length, "file")}: ${shownNames(lacking)}.`;
    differences.push({ kind: "not-applied", message });
  }
  return differences;
}

/** A file that holds the receiver's changes too equals neither side's, so only a merge can tell. */
function isMergedIn(received: Unpacked, state: GitState, repository: Repository, context: Context): Promise<boolean> {
  return withScratch(context, async (scratch) => {
    const bench = new Workbench(repository, scratch, context);
    const { changes } = await planChanges(bench, await replay(bench, received, context), state, context);
    return changes.length === 0;
  }).catch((error) => {
    // `--apply` will say what stands in the way.
    if (error instanceof Failure) return false;
    throw error;
  });
}

function isPresent({ path, status, mode, blob }: Change, repository: Repository, { limits }: Context): boolean {
  const stats = statInTree(repository, path);
  if (status === "deleted") return !stats || stats.isDirectory();
  if (!stats || stats.size > limits.artifactBytes || !(stats.isFile() || stats.isSymbolicLink())) return false;
  const holdsModes = stats.isFile() && repository.config.get("core.filemode") === "true";
  if (holdsModes && (mode === MODE.executable) !== Boolean(stats.mode & 0o100)) return false;

  const file = join(repository.root, path);
  const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, "buffer");
  const matches = (bytes: Buffer) =>
    createHash(repository.objectFormat).update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === blob;
  // Git may have checked it out with Windows line endings.
  return matches(content) || matches(Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
