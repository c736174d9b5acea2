import { openRepository, type Repository } from "../code/repository.ts";
import { readStatus } from "../code/status.ts";
import type { Context } from "../context.ts";
import { count } from "../wording.ts";
import type { Header } from "./shelf.ts";
import { keyOf } from "./state-files.ts";

const OBJECT_ID = /^[0-9a-f]{40,64}$/;

/** A checkout as it stands. Its names are not yet redacted. */
export interface Checkout {
  repository: Repository;
  branch: string | undefined;
  changes: { path: string; status: "modified" | "added" | "deleted" | "untracked" }[];
  tree: string;
}

export async function readCheckout(project: string, context: Context): Promise<Checkout | undefined> {
  const repository = await openRepository(project, context);
  if (!repository) return undefined;
  const { branch, dirty, untracked } = await readStatus(repository);
  const changes: Checkout["changes"] = [
    ...dirty.map(({ path, inHead, onDisk }) => {
      return { path, status: inHead ? (onDisk ? "modified" : "deleted") : "added" } as const;
    }),
    ...untracked.map((path) => ({ path, status: "untracked" }) as const),
  ];
  // So short that it says whether the list has changed, and nothing of what is on it.
  return { repository, branch, changes, tree: keyOf(JSON.stringify(changes)).slice(0, 4) };
}

/** How the repository has moved since a checkpoint. It names no branch or file, since nothing here is redacted. */
export async function describeMovement(then: Header, project: string, context: Context): Promise<string | undefined> {
  if (!then.tree) return undefined;
  const signal = AbortSignal.timeout(context.limits.checkpointGitMs);
  const now = await readCheckout(project, { ...context, signal }).catch(() => {});
  if (!now) return "Git could not say how the repository has moved since.";
  const { head } = now.repository;
  const isSameBranch = then.branch === now.branch || then.branch?.includes("[redacted:");
  const moves = [
    !isSameBranch && (now.branch ? "another branch is checked out" : "HEAD is detached"),
    head && head !== then.commit && `HEAD is at ${head.slice(0, 7)}${await distance(then.commit, now.repository)}`,
    now.tree !== then.tree &&
      (now.changes.length > 0
        ? `the working tree differs, with ${count(now.changes.length, "changed file")} now`
        : "the working tree is clean"),
  ].filter(Boolean);
  return moves.length > 0
    ? `The repository has moved since: ${moves.join("; ")}.`
    : "HEAD, the branch and the list of changed files are as they were.";
}

async function distance(from: string | undefined, repository: Repository): Promise<string> {
  if (!from || !OBJECT_ID.test(from)) return "";
  const counts = await repository.run(["rev-list", "--left-right", "--count", `${from}...HEAD`]).catch(() => {});
  if (!counts) return `, and ${from.slice(0, 7)} is no longer known`;
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  const sides = [ahead > 0 && `${count(ahead, "commit")} ahead of`, behind > 0 && `${count(behind, "commit")} behind`];
  return `, ${sides.filter(Boolean).join(" and ")} ${from.slice(0, 7)}`;
}
