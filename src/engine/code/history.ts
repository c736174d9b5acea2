import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import type { Repository } from "./repository.ts";

export interface Commit {
  id: string;
  parents: string[];
  /** In seconds. */
  committedAt: number;
  author: string;
  authorDate: string;
  subject: string;
  body: string;
}

const FORMAT = "--format=%x00%H%x00%P%x00%ct%x00%an <%ae>%x00%aD%x00%s%x00%b%x00";
const FIELDS = 8;

/**
 * The commits that no remote has, newest first, and one more than the limit at most. They follow first parents, so
 * that each patch applies on the one before: a merge is one patch that holds all that it brought in.
 */
export async function unpushedCommits(repository: Repository, { limits }: Context): Promise<Commit[]> {
  if (!repository.head) return [];
  const range = ["--first-parent", `--max-count=${limits.codeCommits + 1}`, repository.head, "--not", "--remotes"];
  const values = (await repository.run(["rev-list", "--encoding=UTF-8", FORMAT, ...range, "--"])).split("\0");
  const commits: Commit[] = [];
  for (let start = 1; start < values.length; start += FIELDS) {
    const [id = "", parents = "", time, author = "", authorDate = "", subject = "", body = ""] = values.slice(
      start,
      start + FIELDS,
    );
    commits.push({
      id,
      parents: parents.split(" ").filter(Boolean),
      committedAt: Number(time),
      author,
      authorDate,
      subject,
      body,
    });
  }
  if (!repository.shallow) return commits;
  // Where a shallow clone's history stops is no first commit: it was fetched from somewhere.
  const fetched = await readFile(join(repository.commonFolder, "shallow"), "utf8");
  return commits.filter(({ id }) => !fetched.includes(id));
}

/** Which of the unpushed commits travel, oldest first. With no remote, nothing says what the receiver already has. */
export function commitsToSend(unpushed: Commit[], repository: Repository, sessionStart: number): Commit[] {
  const hasRemote = repository.config.keys().some((key) => /^remote\..+\.fetch$/.test(key));
  const older = hasRemote ? -1 : unpushed.findIndex(({ committedAt }) => committedAt < Math.floor(sessionStart / 1000));
  return unpushed.slice(0, older < 0 ? undefined : older).reverse();
}

/** Walking a long history to its start would take longer than all the rest of a hand-off. */
const LONGEST_WALK = 1000;

/** What tells one repository from another, whatever its clones and forks are called. A shallow clone cannot say. */
export async function firstCommit({ head, shallow, run }: Repository): Promise<string | undefined> {
  if (!head || shallow) return undefined;
  const walked = await run(["rev-list", "--first-parent", "--parents", `--max-count=${LONGEST_WALK}`, head, "--"]);
  return /^\w+$/m.exec(walked)?.[0];
}
