// A shared folder, named so that the name holds on every Teammate's machine.
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import type { Context } from "../../engine/context.ts";
import { children } from "../../engine/hosts/files.ts";
import { findSyncFolders } from "../../engine/store/sync-folders.ts";
import type { FolderStore } from "./description.ts";
import { pathWithin, realPathSoFar } from "./paths.ts";

export type Place = Pick<FolderStore, "root" | "path">;

export const ROOT_NAMES: Record<Place["root"], string> = {
  dropbox: "Dropbox",
  onedrive: "OneDrive",
  "google-drive": "Google Drive",
  icloud: "iCloud Drive",
  syncthing: "Syncthing",
  home: "your home folder",
  share: "the network share",
};

/** From the innermost synced folder that holds it, or else from the home folder. */
export async function placeOf(folder: string, context: Context): Promise<Place> {
  const synced = (await findSyncFolders(context)).sort((one, other) => other.root.length - one.root.length);
  const bases = [...synced, { client: "home" as const, root: context.home }];
  const real = await realPathSoFar(folder);
  for (const { client, root } of bases) {
    const path = pathWithin(await realPathSoFar(root), real) ?? pathWithin(root, folder);
    // Syncthing has a root for each shared folder, and only its name tells one from the others.
    if (path !== undefined) return { root: client, path: path || (client === "syncthing" ? basename(root) : ".") };
  }
  return { root: "share", path: folder };
}

/** Where the place is on this machine if it is laid out as the Operator's is. */
export async function exactFolders({ root, path }: Place, context: Context): Promise<string[]> {
  // `Z:\team` is not absolute on a Mac, and must not be looked for in the working directory.
  if (root === "share") return isAbsolute(path) ? [path] : [];
  if (root === "home") return [join(context.home, path)];
  const roots = (await findSyncFolders(context)).filter(({ client }) => client === root).map((synced) => synced.root);
  const itself = roots.filter((folder) => root === "syncthing" && basename(folder) === path);
  return [...itself, ...roots.map((folder) => join(folder, path))];
}

/** Of the places for a folder that does not exist yet, those where it can be made. A share may just be unmounted. */
export const makeable = (candidates: string[], { root }: Place): string[] =>
  candidates.length === 1 && root !== "share" ? candidates : candidates.filter((path) => existsSync(dirname(path)));

/**
 * Where else it may be. A folder shared with someone arrives without the folders above it,
 * and Cowork mounts each connected folder under its own name.
 */
export async function likelyFolders({ root, path }: Place, cowork: string[], context: Context): Promise<string[]> {
  const names = path.split(/[\\/]/).filter(Boolean);
  const tails = names.map((_, start) => names.slice(start).join(sep));
  const bases = [
    ...(await findSyncFolders(context)).map((synced) => synced.root),
    ...cowork.flatMap((mounts) => [mounts, ...children(mounts).filter((mount) => !basename(mount).startsWith("."))]),
    ...(root === "share" && context.platform === "darwin" ? ["/Volumes"] : []),
  ];
  return bases.flatMap((base) => [base, ...tails.map((tail) => join(base, tail))]);
}

/** In Cowork's virtual machine, the folder under which the user's connected folders are mounted. */
export function coworkMounts(engineFolder: string, { home }: Context): string[] {
  const sessions = [home, engineFolder].flatMap((path) => /^.*\/sessions\/[^/]+(?=\/mnt\/|$)/.exec(path)?.[0] ?? []);
  return [...new Set(sessions)].map((session) => join(session, "mnt"));
}

/** Those that exist, with a folder that is reached by two paths named once. */
export async function distinctFolders(folders: string[]): Promise<string[]> {
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => undefined)));
  return folders.filter((_, index) => real[index] && real.indexOf(real[index]) === index);
}
