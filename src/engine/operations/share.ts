import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { isUrl, loadSettings, type SettingsOptions } from "../settings.ts";
import { parseHandle } from "../store/handle.ts";
import { openServiceStore } from "../store/service-client/store.ts";
import type { Publication } from "../store/store.ts";

export interface ShareOptions extends SettingsOptions {
  /** As it was pasted. */
  handle: string;
  /** Email addresses to add to the readers. */
  to?: string[] | undefined;
  remove?: string[] | undefined;
}

/** Changes who can read a publication of the caller's on a store service. With no change, it only says who can. */
export async function share(options: ShareOptions, context: Context): Promise<Publication> {
  const { to: add = [], remove = [] } = options;
  const handle = parseHandle(options.handle);
  const store = (await loadSettings(options, context)).store.value;
  if (!isUrl(store)) {
    throw new Failure("usage", `The store ${store} is a folder, which keeps no reader lists.`, {
      remedy: "Hand it off again with --to, or name a store service with --store URL.",
    });
  }
  return openServiceStore(store, context).share(handle, { add, remove });
}
