// Where the receiver's HEAD stands against the sender's base. Every id in the sender's state may be forged.

import { posix } from "node:path";
import { count } from "../wording.ts";
import { shownName, shownNames } from "./names.ts";
import { knownCommits, mergeBase, type Repository, remoteAddress } from "./repository.ts";
import { type GitState, shortId } from "./state.ts";

export interface Difference {
  kind:
    | "no-repository"
    | "another-repository"
    | "base-missing"
    | "behind"
    | "diverged"
    | "ahead"
    | "dirty"
    | "not-applied"
    | "not-sent";
  message: string;
  /** What to do about it, for one that stands in the way of `--apply`. */
  remedy?: string;
}

const clone = ({ remote }: GitState) => `a clone of ${remote ? shownName(remote) : "the sender's repository"}`;

export const noRepository = (state: GitState): Difference => ({
  kind: "no-repository",
  message: "This folder is not in a git repository, or git is not installed.",
  remedy: state.base ? `Run the command in ${clone(state)}.` : "Run `git init` first: the code starts from nothing.",
});

export function notSent({ changes }: GitState): Difference | undefined {
  const unsent = changes.filter(({ sent }) => !sent).map(({ path }) => path);
  if (unsent.length === 0) return undefined;
  return { kind: "not-sent", message: `The hand-off does not carry the sender's changes to ${shownNames(unsent)}.` };
}

/** Why a repository that lacks the base is no clone of the sender's. A fork or a mirror keeps the name. */
function whyAnother(repository: Repository, { firstCommit, remote }: GitState, known: string[]): string | undefined {
  if (firstCommit && repository.head && !repository.shallow) {
    return known.includes(firstCommit) ? undefined : "their first commits differ";
  }
  const own = remoteAddress(repository);
  const name = (address: string) => posix.basename(address).toLowerCase();
  return own && remote && name(own) !== name(remote) ? "their remotes have different names" : undefined;
}

async function commitsBetween(repository: Repository, from: string, to: string): Promise<string> {
  return count(Number(await repository.run(["rev-list", "--count", `${from}..${to}`, "--"])), "commit");
}

/** Nothing if the patches start exactly from this checkout's HEAD. */
export async function standingOf(repository: Repository, state: GitState): Promise<Difference | undefined> {
  const { head } = repository;
  const { base } = state;
  // With no base, the receiver may have made the same first commit again with `git am`, under another id.
  if (!base || base === head) return undefined;
  const senders = `the sender's base commit ${shortId(base)}`;

  const known = await knownCommits(repository, [base, state.firstCommit ?? base]);
  if (!known.includes(base)) {
    const why = whyAnother(repository, state, known);
    if (why) {
      const message = `This is another repository than the sender's: ${why}.`;
      return { kind: "another-repository", message, remedy: `Run the command in ${clone(state)}.` };
    }
    const fetch = repository.shallow ? "git fetch --unshallow" : "git fetch";
    const remedy = `Run \`${fetch}\`. If that does not bring it, ask the sender to push it.`;
    return { kind: "base-missing", message: `This repository does not have ${senders}.`, remedy };
  }

  const shared = head && (await mergeBase(repository, head, [base]));
  if (head && shared === base) {
    return {
      kind: "ahead",
      message: `This checkout is ${await commitsBetween(repository, base, head)} ahead of ${senders}.`,
    };
  }
  const branchThere = `Start a branch there: \`git switch -c picked-up-${shortId(base)} ${base.slice(0, 12)}\`.`;
  if (head && shared === head) {
    const message = `This checkout is ${await commitsBetween(repository, head, base)} behind ${senders}.`;
    // Moving `main` forward would put the sender's feature branch on it.
    const sameBranch = (await repository.run(["branch", "--show-current"])).trim() === state.branch;
    const remedy = sameBranch ? `Run \`git merge --ff-only ${base.slice(0, 12)}\`.` : branchThere;
    return { kind: "behind", message, remedy };
  }
  return {
    kind: "diverged",
    message: `This checkout is on another line of history than ${senders}.`,
    remedy: branchThere,
  };
}
