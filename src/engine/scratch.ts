import { mkdirSync, rmSync, unlink } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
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

export interface Temporary {
  folder: string;
  remove(): Promise<void>;
}

/** Returns what removes `path`. Until that is called, Ctrl-C or an exit removes it. */
function remover(path: string): () => Promise<void> {
  const forget = onExit(() => rmSync(path, WHOLE));
  return async () => {
    await rm(path, WHOLE);
    forget();
  };
}

/** Runs `work`, then removes `path`: also after a failure, and on Ctrl-C. */
export async function removingAfterwards<T>(path: string, work: () => Promise<T>): Promise<T> {
  const remove = remover(path);
  try {
    return await work();
  } finally {
    await remove();
  }
}

/** An empty owner-only folder under the state folder. */
export async function makeScratch(context: Context): Promise<Temporary> {
  const parent = await makePrivateFolder(join(context.stateFolder, "scratch"));
  await sweep(parent);
  const folder = join(parent, `${process.pid}-${Math.random().toString(36).slice(2)}`);
  const remove = remover(folder);
  mkdirSync(folder, { mode: OWNER_ONLY.folder });
  return { folder, remove };
}

export async function withScratch<T>(context: Context, work: (folder: string) => Promise<T>): Promise<T> {
  const { folder, remove } = await makeScratch(context);
  try {
    return await work(folder);
  } catch (error) {
    // A failed write, as on a full disk, does not say where.
    if (error instanceof Error && systemCode(error) && !("path" in error)) error.message += ` (working in ${folder})`;
    throw error;
  } finally {
    await remove();
  }
}

/** Starts to remove a file of a scratch folder early. What cannot be removed now goes with the folder. */
export const discard = (file: string): void => unlink(file, () => {});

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
