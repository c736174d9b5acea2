import type { Context } from "../context.ts";
import { loadSettings, type SettingsOptions } from "../settings.ts";
import { openStore } from "../store/open.ts";
import type { Publication } from "../store/store.ts";

export interface PruneOptions extends SettingsOptions {
  dryRun?: boolean | undefined;
}

export interface Pruned {
  store: string;
  dryRun: boolean;
  /** What was removed or, in a dry run, would be. */
  removed: Publication[];
}

export async function prune(options: PruneOptions, context: Context): Promise<Pruned> {
  const { dryRun = false } = options;
  const store = await openStore(await loadSettings(options, context), context);
  return { store: store.location, dryRun, removed: await store.prune({ dryRun }) };
}
