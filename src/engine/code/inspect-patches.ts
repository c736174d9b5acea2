import { inspectBytes, inspectName, learnFrom, record, type Travels, type Verdict } from "../artifacts/inspect.ts";
import { emptyInspection, type Inspection, type Objection } from "../artifacts/inspection.ts";
import { isUtf16 } from "../artifacts/texts.ts";
import { refuseOversized } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import type { Redactor } from "../redact/redactor.ts";
import { decodeText } from "../text.ts";
import { changesType, type Diff, LEAVE_OUT, linesKey, mailHeader, pathsOf, shownLines } from "./diff.ts";
import type { Commit } from "./history.ts";
import { shortId } from "./state.ts";
import { MODE } from "./status.ts";
import type { Workbench } from "./workbench.ts";

export interface Patch extends Diff {
  /** Its path in the bundle. */
  member: string;
  /** Absent for the uncommitted changes. */
  commit?: Commit;
}

/** One version of one file, of which a patch carries `lines`, or with no `lines` all. */
interface Side {
  path: string;
  blob: string;
  lines: Set<number> | undefined;
  version: string | undefined;
}

function sidesOf({ files, patch, commit }: Patch): Side[] {
  const shown = shownLines(patch);
  const name = commit && `commit ${shortId(commit.id)}`;
  const versions = { before: `before ${name ?? "the uncommitted change"}`, after: name };
  return files.flatMap((file) =>
    (["after", "before"] as const).flatMap((side) => {
      const { mode, blob } = file[side] ?? {};
      const contentTravels = changesType(file) || file.before?.blob !== file.after?.blob;
      if (!blob || mode === MODE.submodule || !contentTravels) return [];
      const lines = changesType(file) ? undefined : shown.get(linesKey(file))?.[side];
      return { path: (side === "before" && file.from) || file.path, blob, lines, version: versions[side] };
    }),
  );
}

function among(lines: Set<number> | undefined, bytes: Buffer): Travels | undefined {
  // Git counts the lines of UTF-16 differently.
  if (!lines || isUtf16(bytes)) return undefined;
  let text: string | undefined;
  return ({ line, start, end }) => {
    text ??= decodeText(bytes);
    return text
      .slice(start, end)
      .split("\n")
      .some((_, offset) => lines.has(line + offset));
  };
}

/**
 * A hunk can show the middle of a key, or a value without its label. So each version of each file is scanned whole,
 * and a finding counts if the patch shows any line of it: added, removed or as context.
 */
export async function inspectPatches(
  bench: Workbench,
  patches: Patch[],
  isAllowed: (path: string) => boolean,
  redactor: Redactor,
  context: Context,
): Promise<Inspection> {
  const verdicts = new Map<string, Verdict>();
  function add(path: string, objections: Objection[], unscanned: string[] = []): void {
    const verdict = verdicts.get(path) ?? { objections: [], unscanned: [] };
    const key = ({ line, rule, reason }: Objection) => `${line} ${rule} ${reason}`;
    // The same credential shows again in each later version of the file.
    const known = new Set(verdict.objections.map(key));
    verdict.objections.push(...objections.filter((objection) => !known.has(key(objection))));
    verdicts.set(path, { ...verdict, unscanned: [...new Set([...verdict.unscanned, ...unscanned])] });
  }

  const sides = patches.flatMap(sidesOf);
  const pending = sides.entries();
  const checkSize = (index: number, bytes: number) =>
    refuseOversized(sides[index]?.path ?? "", bytes, context, LEAVE_OUT);
  for await (const bytes of bench.blobs(
    sides.map(({ blob }) => blob),
    checkSize,
  )) {
    const [done, { path, lines, version }] = pending.next().value as [number, Side];
    context.progress({ step: "Checking code", done, total: sides.length });
    const { objections, unscanned } = await inspectBytes(bytes, redactor, context, among(lines, bytes));
    const placed = objections.map((each) =>
      version ? { ...each, within: [version, each.within].filter(Boolean).join(", ") } : each,
    );
    add(path, placed, unscanned);
    if (objections.length > 0) await learnFrom(bytes, redactor, context);
  }

  // A bare rename or mode change carries a name and no content.
  const withContent = new Set(sides.map(({ path }) => path));
  for (const path of pathsOf(patches)) {
    const objections = await inspectName(path, redactor);
    add(
      path,
      objections.filter(({ rule }) => rule !== "credential-file" || withContent.has(path)),
    );
  }

  for (const { member, commit } of patches) {
    if (!commit) continue;
    const header = Buffer.from(mailHeader(commit));
    const { objections } = await inspectBytes(header, redactor, context);
    add(
      member,
      objections.map((each) => ({ ...each, within: `author and message of commit ${shortId(commit.id)}` })),
    );
    if (objections.length > 0) await learnFrom(header, redactor, context);
  }

  const inspection = emptyInspection();
  for (const [path, verdict] of verdicts) {
    await record(inspection, { path, recordedAs: path, allowed: isAllowed(path) }, verdict, redactor);
  }
  return inspection;
}
