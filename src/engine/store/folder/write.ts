import { randomBytes } from "node:crypto";
import { open, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Chunks } from "../../bundle/hashing.ts";
import { renamePatiently } from "../../rename.ts";
import { removingAfterwards } from "../../scratch.ts";
import { look } from "./files.ts";

/** Dropbox, OneDrive and iCloud do not sync a name of this shape, and our readers pass over it. */
export const temporaryName = (): string => `~${randomBytes(8).toString("hex")}.tmp`;

export interface WriteOptions {
  replace?: boolean;
  temporary?: string;
}

/** Writes, syncs, then renames, so that `path` is whole or absent. If it exists it is kept, and the answer is false. */
export function writeWhole(path: string, content: Chunks, options: WriteOptions = {}): Promise<boolean> {
  const temporary = join(dirname(path), options.temporary ?? temporaryName());
  return removingAfterwards(temporary, async () => {
    const handle = await open(temporary, "wx");
    try {
      await writeFile(handle, content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    const written = await renamePatiently(temporary, path, options);
    // Windows and some network drives cannot sync a folder.
    await syncFolder(dirname(path)).catch(() => {});
    return written;
  });
}

async function syncFolder(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** `rm` follows no link, and itself retries when a sync client holds a file. */
export const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 8 });

/** Looks again each time: had the folder become a link since it was surveyed, the name would be someone's own file. */
export async function removeInside(folder: string, name: string): Promise<void> {
  if (look(folder)?.stats.isDirectory()) await remove(join(folder, name));
}
