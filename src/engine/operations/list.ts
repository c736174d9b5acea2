import type { Context } from "../context.ts";
import { loadSettings, type SettingsOptions } from "../settings.ts";
import { openStore } from "../store/open.ts";
import type { Publication } from "../store/store.ts";

export interface Listing {
  store: string;
  /** Newest first. */
  publications: Publication[];
}

/** Reads markers and sizes alone, so that a sync client downloads no bundle for it. */
export async function list(options: SettingsOptions, context: Context): Promise<Listing> {
  const store = await openStore(await loadSettings(options, context), context);
  return { store: store.location, publications: await store.list() };
}
