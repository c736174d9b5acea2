// The mechanical part of a checkpoint.
import { fields } from "../code/git.ts";
import type { Context } from "../context.ts";
import type { Facts } from "../digest/facts.ts";
import { code, inline } from "../digest/quoting.ts";
import { count, oneLine } from "../wording.ts";
import { type Checkout, readCheckout } from "./repository.ts";

const LISTED = { commits: 5, changes: 15, documents: 8 };
const NAME_LENGTH = 100;
const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const PLAN = /plan|todo|spec|roadmap/i;

export interface Snapshot {
  commit: string | undefined;
  tree: string;
  changed: number;
  /** What must be redacted. Each is whole, since a cut can hide a credential's shape. */
  names: {
    branch: string | undefined;
    commits: string[];
    changes: Checkout["changes"];
    documents: string[];
  };
}

export async function takeSnapshot(project: string, context: Context): Promise<Snapshot | undefined> {
  const checkout = await readCheckout(project, context);
  if (!checkout) return undefined;
  const { repository, branch, changes, tree } = checkout;
  const log = async (...args: string[]) =>
    repository.head ? fields(await repository.run(["log", "-z", `-${LISTED.commits}`, ...args])) : [];
  const [commits, committed] = await Promise.all([
    log("--format=%h %s"),
    log("--format=", "--name-only", "--no-renames", "--diff-filter=d"),
  ]);
  const documents = [
    ...changes.filter(({ status }) => status !== "deleted").map(({ path }) => path),
    ...committed.filter((path) => PLAN.test(path)),
  ].filter((path) => MARKDOWN.test(path));
  const names = { branch, commits, changes: changes.slice(0, LISTED.changes), documents: plansFirst(documents) };
  return { commit: repository.head, tree, changed: changes.length, names };
}

const plansFirst = (paths: string[]) =>
  [...new Set([...paths.filter((path) => PLAN.test(path)), ...paths])].slice(0, LISTED.documents);

const named = (name: string) => code(oneLine(name, NAME_LENGTH));

/** All names must be redacted already. */
export function snapshotSection(snapshot: Snapshot | undefined, facts: Facts | undefined): string {
  const edited = (facts?.files ?? []).filter(({ path, edits }) => edits > 0 && MARKDOWN.test(path));
  const documents = plansFirst([...edited.map(({ path }) => path), ...(snapshot?.names.documents ?? [])]);
  const inFlight = documents.length > 0 && `- Plan and Markdown files in flight: ${documents.map(named).join(", ")}`;
  const lines = snapshot ? checkoutLines(snapshot) : ["- Git does not describe this folder."];
  return `# Repository\n\n${[...lines, inFlight].filter(Boolean).join("\n")}`;
}

function checkoutLines({ commit, changed, names: { branch, commits, changes } }: Snapshot): string[] {
  const head = commit ? code(commit.slice(0, 7)) : "no commit yet";
  const files = changes.map(({ path, status }) => `${named(path)} (${status})`);
  const more = changed > files.length ? ", …" : "";
  return [
    `- HEAD: ${head}, ${branch ? `on ${named(branch)}` : "detached"}`,
    `- Working tree: ${changed > 0 ? `${count(changed, "changed file")}: ${files.join(", ")}${more}` : "clean"}`,
    ...(commits.length > 0 ? ["- Recent commits:", ...commits.map((line) => `  - ${inline(line, NAME_LENGTH)}`)] : []),
  ];
}
