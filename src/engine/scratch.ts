import { rmSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { onExit } from "signal-exit";
import type { Context } from "./context.ts";
import { systemCode } from "./errors.ts";

export const OWNER_ONLY = { file: 0o600, folder: 0o700 } as const;
const WHOLE = { recursive: true, force: true };

export async function makePrivateFolder(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: OWNER_ONLY.folder });
  return path;
}

/** Runs `work`, then removes `path`: also after a failure, and on Ctrl-C. */
export async function removingAfterwards<T>(path: string, work: () => Promise<T>): Promise<T> {
  const forget = onExit(() => rmSync(path, WHOLE));
  try {
    return await work();
  } finally {
    await rm(path, WHOLE);
    forget();
  }
}

/** Lends `work` an empty owner-only folder under the state folder. */
export async function withScratch<T>(context: Context, work: (folder: string) => Promise<T>): Promise<T> {
  const parent = await makePrivateFolder(join(context.stateFolder, "scratch"));
  await sweep(parent);
  const folder = await mkdtemp(join(parent, `${process.pid}-`));
  return removingAfterwards(folder, () => work(folder));
}

/** A killed process leaves its folder behind, and that can hold text not yet redacted. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!isRunning(Number.parseInt(name, 10))) await rm(join(parent, name), WHOLE);
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== "ESRCH";
  }
}
