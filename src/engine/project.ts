import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { ifMissing } from "./errors.ts";

/** The nearest checkout around `folder`, so that a worktree or a submodule is its own project. Else the folder itself. */
export async function projectRoot(folder: string): Promise<string> {
  const start = (await realpath(folder).catch(ifMissing)) ?? resolve(folder);
  for (let candidate = start; candidate !== dirname(candidate); candidate = dirname(candidate)) {
    if (existsSync(join(candidate, ".git"))) return candidate;
  }
  return start;
}
