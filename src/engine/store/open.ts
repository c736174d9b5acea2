import type { Context } from "../context.ts";
import { isUrl, type Settings } from "../settings.ts";
import { FolderStore } from "./folder/store.ts";
import type { Store } from "./store.ts";

/** Touches nothing yet: each of the store's methods finds out for itself whether it can be reached. */
export async function openStore(settings: Settings, context: Context): Promise<Store> {
  if (!isUrl(settings.store.value)) return new FolderStore(settings, context);
  return (await import("./service-client/store.ts")).openServiceStore(settings.store.value, context);
}
