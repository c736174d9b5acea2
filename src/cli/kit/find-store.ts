import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { loadSettings, readConfig, typedPath } from "../../engine/settings.ts";
import { enrol } from "../../engine/store/keys.ts";
import type { FolderStore } from "./description.ts";
import { readLabel } from "./label.ts";
import { coworkMounts, distinctFolders, exactFolders, likelyFolders, ROOT_NAMES } from "./place.ts";

/** Finds a Kit's folder for a Teammate, whose first use also files a key there, so that others can encrypt to them. */
export async function useStore(
  store: FolderStore,
  { dryRun, engineFolder }: { dryRun: boolean; engineFolder: string },
  context: Context,
): Promise<string> {
  const cowork = coworkMounts(engineFolder, context);
  const folder = await findStore(store, cowork, context);
  // Cowork's home lasts one conversation, and a key lost with it would lock the reader out.
  if (cowork.length === 0 && !dryRun) {
    // Someone who can only read the folder can still pick up.
    await enrol(await loadSettings({ store: folder }, context), context).catch(() => {});
  }
  return folder;
}

/** The one folder on this machine that carries the store's label. Teammates read these messages. */
export async function findStore(store: FolderStore, cowork: string[], context: Context): Promise<string> {
  const labelled = async (folders: string[]) => {
    const labels = await Promise.all(folders.map((folder) => readLabel(folder, context)));
    return distinctFolders(folders.filter((_, index) => labels[index] === store.id));
  };
  const own = (await readConfig(context)).store;
  const exact = await exactFolders(store, context);
  const tiers = [
    async () => (own ? [typedPath(own, { ...context, cwd: context.home })] : []),
    async () => exact,
    () => likelyFolders(store, cowork, context),
  ];
  for (const tier of tiers) {
    const found = await labelled(await tier());
    if (found.length > 1) {
      throw new Failure("store-unreachable", `Your team's shared folder is here more than once: ${found.join(", ")}.`, {
        remedy: "Nothing was sent. One of these is a copy: move it away, then try again.",
      });
    }
    if (found[0]) return found[0];
  }

  const [lookalike] = await distinctFolders(exact);
  const wanted = `Your team's shared folder, "${store.path}" in ${ROOT_NAMES[store.root]},`;
  const message = lookalike
    ? `${wanted} was not found. There is a folder at ${lookalike}, but it is another one, or has not finished syncing.`
    : `${wanted} was not found on this computer.`;
  const remedy =
    cowork.length > 0 ? "Connect that folder to this conversation" : "Check that it is shared with you and syncing";
  throw new Failure("store-unreachable", message, { remedy: `Nothing was sent. ${remedy}, then try again.` });
}
