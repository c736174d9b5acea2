import type { Context } from "../context.ts";
import { loadSettings, type SettingsOptions } from "../settings.ts";
import { parseHandle } from "../store/handle.ts";
import { openStore } from "../store/open.ts";
import type { Publication } from "../store/store.ts";

export interface WithdrawOptions extends SettingsOptions {
  /** As it was pasted. */
  handle: string;
}

/** Nobody can pick it up afterwards. Copies that have already synced or been picked up remain. */
export async function withdraw(options: WithdrawOptions, context: Context): Promise<Publication> {
  const handle = parseHandle(options.handle);
  const store = await openStore(await loadSettings(options, context), context);
  return store.withdraw(handle);
}
