import { basename, dirname } from "node:path";
import type { Context } from "../../engine/context.ts";
import { ENGINE_FOLDER, readKit } from "./description.ts";

/** Once built, this module is a file in the engine's own folder. */
const RUNNING_FROM = import.meta.dirname;

/**
 * The store of the Kit that we run from, or undefined outside a Kit. It throws where a Kit's store is not found,
 * so that no other store is used in its place.
 */
export async function kitStore(
  context: Context,
  { dryRun = false, engineFolder = RUNNING_FROM } = {},
): Promise<string | undefined> {
  if (basename(engineFolder) !== ENGINE_FOLDER) return undefined;
  const kit = await readKit(dirname(engineFolder));
  if (kit?.store.kind !== "folder") return kit?.store.url;
  const { useStore } = await import("./find-store.ts");
  return useStore(kit.store, { dryRun, engineFolder }, context);
}
