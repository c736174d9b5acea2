import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { encodeStored } from "../../formats.ts";
import { hasExpired } from "../expiry.ts";
import type { Publication } from "../store.ts";
import { abandoned, clearAway } from "./begun.ts";
import { FILE, NAMED } from "./marker.ts";
import { describe, type Survey } from "./survey.ts";
import { remove, removeInside, writeWhole } from "./write.ts";

/** The marker goes last, so that a prune that is cut short still finds the publication expired. */
async function emptyOut(path: string): Promise<void> {
  const names = (await readdir(path)).filter((name) => !NAMED.tombstone.test(name));
  names.sort((one, other) => Number(NAMED.marker.test(one)) - Number(NAMED.marker.test(other)));
  for (const name of names) await removeInside(path, name);
}

/** The tombstone comes first: from then on nobody picks it up, whatever is still there. */
export async function withdraw(found: Survey, by: string, context: Context): Promise<Publication> {
  if (found.fault && found.names.length === 0) throw found.fault;
  const publication = describe(found, context.now());
  const { published, sender } = publication;
  if (!found.tombstone) {
    const tombstone = encodeStored({ withdrawn: context.now(), by, published, sender });
    await writeWhole(join(found.path, FILE.tombstone), [tombstone]);
  }
  await emptyOut(found.path);
  return { ...publication, state: "withdrawn" };
}

/** Expired publications, those that this machine began and left, and what arrived after a tombstone. */
export async function prune(store: string, all: Survey[], dryRun: boolean, context: Context): Promise<Publication[]> {
  const left = (await abandoned(context)).filter(({ path }) => dirname(path) === store);
  const doomed = all.filter(({ path, names, tombstone, marker, fault }) => {
    if (tombstone) return names.some((name) => !NAMED.tombstone.test(name));
    if (marker) return hasExpired(marker.expires, context.now());
    return !fault && !names.some((name) => name.includes(FILE.marker)) && left.some((begun) => begun.path === path);
  });
  if (!dryRun) {
    for (const { path, tombstone } of doomed) {
      await emptyOut(path);
      if (!tombstone) await remove(path);
    }
    for (const begun of left) await clearAway(begun, context);
  }
  return doomed.map((found) => describe(found, context.now()));
}
