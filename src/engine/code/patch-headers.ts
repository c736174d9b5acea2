// Two headers that `git diff` writes and `git apply` then refuses.
import type { FileChange } from "./diff.ts";
import { MODE } from "./status.ts";

const RENAME = /\nrename to [^\n]*/g;
const UNQUOTED_NAMES = /(?<=^|\n)diff --git a\/([^\n]+) b\/\1(?=\n)/g;

const isRenamedLink = ({ from, after }: FileChange) => from !== undefined && after?.mode === MODE.link;
const hasFolderEndingInSpace = (path: string) => path.includes(" /");

/** A plain rename has no mode, so git misses that a link is gone, and refuses a folder in its place. */
function withLinkModes(patch: string, files: FileChange[]): string {
  const renamed = files.filter(({ from }) => from);
  let index = 0;
  return patch.replace(RENAME, (line) => {
    const { mode, blob } = renamed[index++]?.after ?? {};
    return mode === MODE.link ? `${line}\nindex ${blob}..${blob} ${mode}` : line;
  });
}

/** Older versions of git cannot tell where the first of two such names ends. */
const withQuotedNames = (patch: string): string =>
  patch.replace(UNQUOTED_NAMES, (line, path) =>
    hasFolderEndingInSpace(path) ? `diff --git "a/${path}" "b/${path}"` : line,
  );

export function withSoundHeaders(patch: Buffer, files: FileChange[]): Buffer {
  if (!files.some((file) => isRenamedLink(file) || hasFolderEndingInSpace(file.path))) return patch;
  return Buffer.from(withQuotedNames(withLinkModes(patch.toString("latin1"), files)), "latin1");
}
