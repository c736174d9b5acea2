// One set of name rules, for packing and unpacking: a name must mean the same file on Linux, macOS and Windows.
import type { Limits } from "../limits.ts";
import { inert } from "../wording.ts";

const SEGMENT_BYTES = 255;

/** A name as the most forgiving file system compares it. The two case changes also join ß, ẞ and ss. */
const fold = (name: string): string =>
  name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFD")
    .toLowerCase()
    .toUpperCase()
    .normalize("NFD");

const SEGMENT_RULES: [fault: string, breaks: (segment: string) => boolean][] = [
  ["has a control character", (segment) => /[\t\n]/.test(segment) || inert(segment) !== segment],
  ["is not valid Unicode", (segment) => /\p{Surrogate}/u.test(segment)],
  ["has an empty part, `.` or `..`", (segment) => /^\.{0,2}$/.test(fold(segment))],
  ['has a character that Windows forbids (\\ : * ? " < > |)', (segment) => /[\\:*?"<>|]/.test(segment)],
  ["ends in a dot or a space, which Windows drops", (segment) => /[. ]$/.test(segment)],
  [
    "is reserved on Windows",
    (segment) => /^(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³]) *(?:\.|$)/i.test(segment),
  ],
  ["is git's own folder", (segment) => /^(?:\.GIT|GIT~\d+)$/.test(fold(segment))],
  [`has a part longer than ${SEGMENT_BYTES} bytes`, (segment) => Buffer.byteLength(segment) > SEGMENT_BYTES],
];

/** Why a `/`-separated path cannot be in a bundle, as the end of a sentence that starts with the path. */
export function nameFault(path: string, limits: Limits): string | undefined {
  if (Buffer.byteLength(path) > limits.memberPathBytes) return `is longer than ${limits.memberPathBytes} bytes`;
  const segments = path.split("/");
  if (segments.length > limits.memberPathDepth) return `is more than ${limits.memberPathDepth} levels deep`;
  return SEGMENT_RULES.find(([, breaks]) => segments.some(breaks))?.[0];
}

/** Two paths that some file system would take for one file or folder, or for a file and a folder at once. */
export function findCollision(paths: readonly string[]): [string, string] | undefined {
  // The closing slash sorts a file directly before whatever claims to be inside it, so only neighbours can collide.
  const sorted = paths.map((path) => ({ path, key: `${fold(path)}/` })).sort((a, b) => (a.key < b.key ? -1 : 1));
  let previous: string | undefined;
  for (const { path } of sorted) {
    if (previous !== undefined && collide(previous.split("/"), path.split("/"))) return [previous, path];
    previous = path;
  }
  return undefined;
}

/** `earlier` is all or the start of `later`, or they first differ only in spelling. */
function collide(earlier: string[], later: string[]): boolean {
  const fork = earlier.findIndex((segment, depth) => segment !== later[depth]);
  return fork < 0 || fold(String(earlier[fork])) === fold(String(later[fork]));
}

/** The order of a bundle's members: by the bytes of their paths, whatever the locale. */
export const byPath = (one: { path: string }, other: { path: string }): number =>
  Buffer.compare(Buffer.from(one.path), Buffer.from(other.path));
