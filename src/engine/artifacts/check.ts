import type { Context } from "../context.ts";
import type { Redactor } from "../redact/redactor.ts";
import { typedPath } from "../settings.ts";
import { inspectBytes, inspectName, record } from "./inspect.ts";
import { emptyInspection, type Inspection, masked } from "./inspection.ts";
import { type NamedFile, readWhole, realPathOf, type Walk } from "./walk.ts";

export interface CheckOptions {
  allow: string[];
  /** How the manifest, or a report, calls a file. */
  recordedAs(file: NamedFile): string;
  /** Gets the very bytes that were inspected. */
  onFile?(file: NamedFile, bytes: Buffer, hasObjections: boolean): Promise<void>;
}

/** The check that artifacts and `scan` share. */
export async function checkFiles(
  { files, notices }: Walk,
  options: CheckOptions,
  redactor: Redactor,
  context: Context,
): Promise<Inspection> {
  const inspection = emptyInspection();
  const allowed = new Set(options.allow.map((typed) => realPathOf(typedPath(typed, context))));
  for (const [done, file] of files.entries()) {
    context.progress({ step: "Checking files", done, total: files.length });
    const bytes = readWhole(file, context);
    const verdict = await inspectBytes(bytes, redactor, context);
    verdict.objections.unshift(...(await inspectName(file.name, redactor, file.realPath)));
    const entry = { path: file.path, recordedAs: options.recordedAs(file), allowed: allowed.has(file.realPath) };
    await record(inspection, entry, verdict, redactor);
    await options.onFile?.(file, bytes, verdict.objections.length > 0);
  }
  for (const notice of notices) inspection.notices.push(await masked(notice, redactor));
  return inspection;
}
