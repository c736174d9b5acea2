import type { Context } from "../context.ts";
import { checkSessionSize, fileFacts } from "./files.ts";

/** How to read a session's file: no further than its present size, since a live one grows, and showing progress. */
export function readingOf(file: string, context: Context): { end: number; onProgress(done: number): void } {
  const end = fileFacts(file)?.bytes ?? 0;
  checkSessionSize(end, context);
  return { end, onProgress: (done) => context.progress({ step: "Reading the session", done, total: end }) };
}
