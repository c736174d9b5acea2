import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Manifest } from "../bundle/manifest.ts";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { count, someOf } from "../wording.ts";
import { statInTree } from "./disk.ts";
import { openRepository, type Repository } from "./repository.ts";
import { type Difference, noRepository, standingOf } from "./standing.ts";
import type { GitState } from "./state.ts";
import { MODE, readStatus } from "./status.ts";

export type { Difference };

export interface Comparison {
  differences: Difference[];
  /** Whether `--apply` has something to do here, and a base to do it on. */
  canApply: boolean;
}

type Change = GitState["changes"][number];

/** How the checkout in the working directory differs from the sender's. It reads no patch and changes nothing. */
export async function compareCheckout({ manifest }: { manifest: Manifest }, context: Context): Promise<Comparison> {
  const state = manifest.git;
  if (!state) return { differences: [], canApply: false };
  const differences = await differencesFrom(state, context).catch((error) => {
    // A broken checkout is no reason to withhold the Digest.
    if (!(error instanceof Failure) && !systemCode(error)) throw error;
    return [{ ...noRepository(state), message: `This checkout could not be compared: ${error.message}` }];
  });
  const unsent = state.changes.filter(({ sent }) => !sent).map(({ path }) => path);
  if (unsent.length > 0) {
    const message = `The hand-off does not carry the sender's changes to ${someOf(unsent)}.`;
    differences.push({ kind: "not-sent", message });
  }
  const pending = differences.some(({ kind }) => kind === "not-applied");
  return { differences, canApply: pending && !differences.some(({ remedy }) => remedy) };
}

async function differencesFrom(state: GitState, context: Context): Promise<Difference[]> {
  const repository = await openRepository(context.cwd, context);
  if (!repository) return [noRepository(state)];
  const [standing, status] = await Promise.all([standingOf(repository, state), readStatus(repository)]);
  if (standing?.kind === "another-repository") return [standing];
  const differences = standing ? [standing] : [];

  const sent = state.changes.filter((change) => change.sent && change.mode !== MODE.submodule);
  const present = new Set(sent.filter((change) => isPresent(change, repository, context)));
  const theirs = new Set([...present].flatMap(({ path, from }) => [path, from]));
  const own = status.dirty.map(({ path }) => path).filter((path) => !theirs.has(path));
  if (own.length > 0) {
    differences.push({ kind: "dirty", message: `This checkout has uncommitted changes of its own: ${someOf(own)}.` });
  }
  const lacking = sent.filter((change) => !present.has(change)).map(({ path }) => path);
  if (lacking.length > 0) {
    const message = `This checkout lacks the sender's version of ${count(lacking.length, "file")}: ${someOf(lacking)}.`;
    differences.push({ kind: "not-applied", message });
  }
  return differences;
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
