import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { isUrl, type Settings } from "../settings.ts";
import { FolderStore } from "./folder/store.ts";
import type { Store } from "./store.ts";

/** Touches nothing yet: each of the store's methods finds out for itself whether it can be reached. */
export async function openStore(settings: Settings, context: Context): Promise<Store> {
  if (isUrl(settings.store.value)) throw new Failure("store-unreachable", "Only a folder can be a store so far.");
  return new FolderStore(settings, context);
}
