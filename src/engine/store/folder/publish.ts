// The publisher's side of the table in docs/formats.md: recognise, finish, or file beside.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { lentChunks, type Measure, measure, sameContent } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { Failure, systemCode } from "../../errors.ts";
import { encodeStored } from "../../formats.ts";
import { oneLine } from "../../wording.ts";
import { hasExpired } from "../expiry.ts";
import { nthCopy } from "../handle.ts";
import type { Draft, Publication } from "../store.ts";
import { abandoned, beginning, clearAway } from "./begun.ts";
import { isPinned } from "./fetch.ts";
import { look, type StoredFile, storedChunks } from "./files.ts";
import { FILE } from "./marker.ts";
import { describe, LABEL_LENGTH, type Place, type Survey, survey } from "./survey.ts";
import { writeWhole } from "./write.ts";

export interface Published {
  publication: Publication;
  alreadyPublished: boolean;
}

/** What goes into a publication's folder. An encrypted one has no id, title or page. */
export type Filing = Pick<Draft, "handle" | "file" | "size" | "sha256" | "sender" | "expires"> &
  Partial<Pick<Draft, "id" | "title" | "page">>;

export async function publishIn(store: string, filing: Filing, context: Context): Promise<Published> {
  for (let copy = 1; ; copy++) {
    const handle = nthCopy(filing.handle, copy);
    const place = { handle, path: join(store, handle) };
    const found = await survey(place, context);
    const isOpen = !found || !(found.tombstone || found.marker || found.fault || found.bundles.some(isNotAFile));
    const published = isOpen ? await finish(place, filing, context) : await recognise(found, filing, context);
    if (!published) continue;
    for (const begun of await abandoned(context)) if (begun.path === place.path) await clearAway(begun, context);
    return published;
  }
}

const isNotAFile = ({ stats }: StoredFile) => !stats.isFile();

/** The publication, if it can be picked up and holds what its handle names. `known` spares inflating it. */
export async function recognise(found: Survey, known: Measure, context: Context): Promise<Published | undefined> {
  if (!found.marker || hasExpired(found.marker.expires, context.now())) return undefined;
  for (const file of found.bundles) {
    if (await measureIfSame(file, found.handle, known, context)) {
      return { publication: { ...describe(found, context.now()), state: "ready" }, alreadyPublished: true };
    }
  }
  return undefined;
}

/** Another build of Node compresses the same tar to other bytes, so a file that differs from ours can still be it. */
async function measureIfSame(file: StoredFile, handle: string, ours: Measure, context: Context) {
  const measured = () =>
    measure(storedChunks(file, context)).catch((fault) => {
      if (!(fault instanceof Failure)) throw fault;
    });
  const ofOurSize = file.stats.size === ours.size ? await measured() : undefined;
  if (ofOurSize && sameContent(ofOurSize, ours)) return ofOurSize;
  return (await isPinned(file, handle, 2 * context.limits.bundleBytes, context)) ? measured() : undefined;
}

/** Writes what is missing, the marker last. Publishers of the same content may do so side by side. */
function finish(place: Place, filing: Filing, context: Context): Promise<Published | undefined> {
  return beginning(place.path, context, async (temporary) => {
    const page = await filing.page?.(place.handle);
    await mkdir(place.path).catch((error) => {
      if (systemCode(error) !== "EEXIST") throw error;
    });
    const { size, sha256 } = await placeBundle(place, filing, temporary, context);
    if (page) await writeWhole(join(place.path, FILE.page), [Buffer.from(page)], { temporary });
    const marker = encodeStored({
      id: filing.id,
      title: filing.title && oneLine(filing.title, LABEL_LENGTH),
      size,
      sha256,
      published: context.now(),
      sender: oneLine(filing.sender, LABEL_LENGTH),
      expires: filing.expires,
    });
    context.signal?.throwIfAborted();
    const isOurs = await writeWhole(join(place.path, FILE.marker), [marker], { temporary });
    const found = await survey(place, context);
    if (!found || found.tombstone) return undefined;
    if (!isOurs) return recognise(found, filing, context);
    return { publication: describe(found, context.now()), alreadyPublished: false };
  });
}

/** A right bundle that is already there stays. A wrong one, with no marker to vouch for it, is nobody's publication. */
async function placeBundle(place: Place, filing: Filing, temporary: string, context: Context): Promise<Measure> {
  const path = join(place.path, filing.id ? FILE.bundle : FILE.encryptedBundle);
  if (!look(path) && (await writeWhole(path, copyOf(filing, context), { temporary }))) return filing;
  const present = look(path);
  const right = present && (await measureIfSame(present, place.handle, filing, context));
  if (right) return right;
  await writeWhole(path, copyOf(filing, context), { temporary, replace: true });
  return filing;
}

async function* copyOf({ file, size }: Filing, context: Context): AsyncGenerator<Buffer> {
  let done = 0;
  for await (const chunk of lentChunks(file, size)) {
    context.signal?.throwIfAborted();
    done += chunk.length;
    context.progress({ step: "Copying to the store", done, total: size });
    yield chunk;
  }
}
