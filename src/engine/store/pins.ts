// The keys that this machine has accepted for each name in a store.
import { readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import { z } from "zod";
import { sha256 } from "../bundle/hashing.ts";
import type { Context } from "../context.ts";
import { Failure, ifMissing } from "../errors.ts";
import { encodeStored, FORMAT, parseStored } from "../formats.ts";
import { makePrivateFolder, OWNER_ONLY } from "../scratch.ts";
import { codeOf } from "./handle.ts";
import { foldName, keySchema } from "./keys.ts";

const pinSchema = z.object({
  format: z.literal(FORMAT),
  store: z.string(),
  name: z.string(),
  keys: z.array(keySchema),
});

/** One file for each name, so that two hand-offs at once lose no pin. */
async function pinFile(store: string, name: string, context: Context): Promise<string> {
  const realStore = (await realpath(store).catch(ifMissing)) ?? store;
  return join(context.configFolder, "pins", `${codeOf(sha256(`${realStore}\n${foldName(name)}`))}.json`);
}

/** `undefined` before the name's first use. A pin that cannot be read must not pass for that. */
export async function pinnedKeys(store: string, name: string, context: Context): Promise<string[] | undefined> {
  const file = await pinFile(store, name, context);
  const bytes = await readFile(file).catch(ifMissing);
  if (!bytes) return undefined;
  const pin = parseStored(bytes, pinSchema, file);
  if (pin) return pin.keys;
  throw new Failure("bad-settings", `${file}, which pins the keys of ${name}, is not valid.`, {
    remedy: "Delete it, then confirm the fingerprints that `hand-off --dry-run` shows.",
  });
}

export async function pin(store: string, name: string, keys: string[], context: Context): Promise<void> {
  const file = await pinFile(store, name, context);
  await makePrivateFolder(dirname(file));
  await writeFile(file, encodeStored({ store, name, keys }), { mode: OWNER_ONLY.file });
}
