// The public keys in a folder store: one file for each of a person's machines. Anyone can write there.
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { sha256 } from "../bundle/hashing.ts";
import type { Context } from "../context.ts";
import { encodeStored, FORMAT, parseStored } from "../formats.ts";
import { makePrivateFolder } from "../scratch.ts";
import { isUrl, type Settings } from "../settings.ts";
import { oneLine } from "../wording.ts";
import { isPlainFolder, look, readSmall } from "./folder/files.ts";
import { FolderStore } from "./folder/store.ts";
import { writeWhole } from "./folder/write.ts";
import { codeOf, slugOf } from "./handle.ts";
import { ownIdentity } from "./identity.ts";

const KEYS_FOLDER = "keys";

export const keySchema = z.string().regex(/^age1[0-9a-z]{58}$/);
const enrolmentSchema = z.object({ format: z.literal(FORMAT), name: z.string(), key: keySchema });
export type Enrolment = z.infer<typeof enrolmentSchema>;

/** Short enough to read aloud: `abcd-efgh-ijkl-mnop`. */
export const fingerprintOf = (key: string): string => codeOf(sha256(key)).replace(/.{4}(?!$)/g, "$&-");

/** A name as it is compared, so that letter case, spacing and unseen marks make no second person. */
export const foldName = (name: string): string => oneLine(name.normalize("NFKC").replace(/\p{Cf}/gu, "")).toLowerCase();

/** Makes this machine's identity and files its key under the person's name. A second call changes nothing. */
export async function enrol(settings: Settings, context: Context): Promise<{ fingerprint: string; key: string }> {
  const { key } = await ownIdentity(context);
  const { store, name } = settings;
  const folder = join(store.value, KEYS_FOLDER);
  const file = join(folder, `${slugOf(name.value) || "key"}-${codeOf(sha256(foldName(name.value) + key))}.json`);
  if (!isUrl(store.value) && !look(file)) {
    await new FolderStore(settings, context).check({ readers: [], acceptKeys: false });
    if (store.source === "default") await makePrivateFolder(store.value);
    if (!isPlainFolder(folder)) await mkdir(folder, { recursive: true });
    await writeWhole(file, [encodeStored({ name: name.value, key })]);
  }
  return { fingerprint: fingerprintOf(key), key };
}

/** Every key in the store. A file that is not one is passed over, so that it cannot stop everyone's hand-offs. */
export async function enrolments(store: string, context: Context): Promise<Enrolment[]> {
  const folder = join(store, KEYS_FOLDER);
  const names = isPlainFolder(folder) ? await readdir(folder) : [];
  const read = async (name: string) => {
    const file = name.endsWith(".json") ? look(join(folder, name)) : undefined;
    const bytes = file && (await readSmall(file, context));
    return (bytes && parseStored(bytes, enrolmentSchema, "This key")) ?? [];
  };
  return (await Promise.all(names.map((name) => read(name).catch(() => [])))).flat();
}
