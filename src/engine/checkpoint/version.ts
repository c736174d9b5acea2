import { statSync } from "node:fs";
import { unlessMissing } from "./state-files.ts";

/** Changes whenever a session's file does. A file that is missing or empty has none. */
export function versionOf(file: string): string | undefined {
  const stats = unlessMissing(() => statSync(file));
  return stats?.isFile() && stats.size > 0 ? `${stats.size}-${stats.mtimeMs}` : undefined;
}
