import type { Change } from "../transcript/events.ts";

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = /^\*\*\* Move to: (.+)$/m;

/** The changes in an `apply_patch` envelope, which OpenAI's models write in several hosts. */
export function changesOfPatch(patch: string): Change[] {
  const [, ...parts] = patch.replaceAll("\r\n", "\n").split(FILE_HEADER);
  const changes: Change[][] = [];
  for (let index = 0; index < parts.length; index += 3) {
    const [action, path = "", body = ""] = parts.slice(index, index + 3);
    if (action === "Delete") changes.push([{ path, deleted: true }]);
    else if (action === "Add") changes.push([{ path, after: `${side(body, "+")}\n` }]);
    else changes.push(changesOfDiff(path, body, MOVE.exec(body)?.[1]));
  }
  return changes.flat();
}

/** One change for each hunk of a diff of one file, which may also have moved. */
export function changesOfDiff(path: string, diff: string, movedTo?: string): Change[] {
  const hunks = diff
    .replace(/^--- .*\n\+\+\+ .*\n/, "")
    .split(/^@@.*$/m)
    .map((hunk) => ({ path: movedTo ?? path, before: side(hunk, "-"), after: side(hunk, "+") }))
    .filter(({ before, after }) => before !== after);
  return [
    ...(movedTo ? [{ path, deleted: true as const }] : []),
    ...(hunks.length > 0 ? hunks : [{ path: movedTo ?? path }]),
  ];
}

const side = (hunk: string, mark: "+" | "-"): string =>
  hunk
    .split("\n")
    .filter((line) => line[0] === mark || line[0] === " ")
    .map((line) => line.slice(1))
    .join("\n");
