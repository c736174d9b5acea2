import { lstat, rename } from "node:fs/promises";
import { ifMissing, systemCode } from "./errors.ts";

/** What a sync client or a virus scanner causes while it holds a new file open. */
const PASSING = new Set<string | undefined>(["EBUSY", "EPERM", "EACCES"]);
const TAKEN = new Set<string | undefined>(["EEXIST", "ENOTEMPTY"]);
/** Nine more tries over five seconds. */
const BACKOFF = { retries: 8, minTimeout: 20 };

const isPassing = (error: unknown) => PASSING.has(systemCode(error));

/** Renames, waiting out passing faults. If `to` exists it is kept, and the answer is false, unless `replace` is set. */
export function renamePatiently(from: string, to: string, { replace = false } = {}): Promise<boolean> {
  const attempt = async () => {
    if (!replace && (await lstat(to).catch(ifMissing))) return false;
    try {
      await rename(from, to);
      return true;
    } catch (error) {
      if (TAKEN.has(systemCode(error))) return false;
      throw error;
    }
  };
  // The library takes longer to load than a rename takes.
  return attempt().catch(async (first) => {
    if (!isPassing(first)) throw first;
    const { default: retry } = await import("p-retry");
    return retry(attempt, { ...BACKOFF, shouldRetry: ({ error }) => isPassing(error) });
  });
}
