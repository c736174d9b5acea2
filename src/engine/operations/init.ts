import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { configFile, isUrl, loadSettings, updateConfig } from "../settings.ts";
import { enrol } from "../store/keys.ts";

export interface Initialised {
  store: string;
  name: string;
  config: string;
  /** This machine's key, which a folder store alone needs. */
  fingerprint: string | undefined;
}

/** Makes the store's folder, puts this machine's public key in it, and only then saves the choice. */
export async function init(
  choice: { store: string; name?: string | undefined },
  context: Context,
): Promise<Initialised> {
  const settings = await loadSettings(choice, context);
  const [store, name] = [settings.store.value, settings.name.value];
  let fingerprint: string | undefined;
  if (isUrl(store)) (await import("../store/service-client/address.ts")).serviceUrl(store);
  else {
    await makeStoreFolder(store);
    ({ fingerprint } = await enrol(settings, context));
  }
  await updateConfig({ store, name }, context);
  return { store, name, config: configFile(context), fingerprint };
}

/** Only the last part of the path is made: a missing parent is a typing error, or a drive that is not mounted. */
async function makeStoreFolder(store: string): Promise<void> {
  try {
    await mkdir(store);
  } catch (error) {
    if (systemCode(error) === "EEXIST") return;
    const cause =
      systemCode(error) === "ENOENT" ? `${dirname(store)} does not exist` : `it is not writable (${systemCode(error)})`;
    throw new Failure("store-unreachable", `The store ${store} could not be made: ${cause}.`, {
      remedy: "Nothing was saved. Check the path, and that the sync client is set up.",
    });
  }
}
