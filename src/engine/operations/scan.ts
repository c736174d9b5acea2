import { checkFiles } from "../artifacts/check.ts";
import { matchGlobs } from "../artifacts/globs.ts";
import type { Inspection } from "../artifacts/inspection.ts";
import { walk } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { userRedactor } from "../user-redactor.ts";

export interface ScanOptions {
  /** Files and folders. */
  paths: string[];
  exclude?: string[] | undefined;
  allow?: string[] | undefined;
}

export interface ScanResult extends Inspection {
  /** How many files were read. */
  files: number;
}

/** The check that artifacts meet, with nothing packed. */
export async function scan({ paths, exclude = [], allow = [] }: ScanOptions, context: Context): Promise<ScanResult> {
  const [redactor, excluded] = await Promise.all([userRedactor(context.cwd, context), matchGlobs(exclude)]);
  const named = walk(paths, context, (name) => excluded(name) !== undefined);
  const inspection = await checkFiles(named, { allow, recordedAs: ({ path }) => path }, redactor, context);
  return { files: named.files.length, ...inspection };
}
