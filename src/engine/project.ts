import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Context } from "./context.ts";
import { ifMissing } from "./errors.ts";

const real = async (path: string) => (await realpath(path).catch(ifMissing)) ?? resolve(path);

/**
 * The nearest checkout around `folder`, so that a worktree or a submodule is its own project. Else the folder itself.
 * The search stops below the home folder: a repository of dotfiles there would make one project of everything.
 */
export async function projectRoot(folder: string, { home }: Pick<Context, "home">): Promise<string> {
  const [start, top] = await Promise.all([real(folder), real(home)]);
  for (let candidate = start; candidate !== top && candidate !== dirname(candidate); candidate = dirname(candidate)) {
    if (existsSync(join(candidate, ".git"))) return candidate;
  }
  return start;
}
