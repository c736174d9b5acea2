// The reader's side of the table in docs/formats.md, row by row.
import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { gunzip } from "../../bundle/gzip.ts";
import { hashing, measure, sameContent } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { age, oneLine, size } from "../../wording.ts";
import { hasExpired } from "../expiry.ts";
import { handleMatches } from "../handle.ts";
import type { Opener, Publication } from "../store.ts";
import { type StoredFile, storedChunks } from "./files.ts";
import type { Marker } from "./marker.ts";
import { describe, isEncrypted, LABEL_LENGTH, type Place, type Survey, survey } from "./survey.ts";

const UNSAFE = 4;
const DAMAGED = 5;
/** How far a refused bundle is still inflated, only to tell unsafe from damaged. Text inflates four to ten times. */
const ORDINARY_RATIO = 64;

export async function fetchFrom<Opened extends { id: string }>(
  place: Place,
  open: Opener<Opened>,
  context: Context,
): Promise<{ publication: Publication; opened: Opened }> {
  const found = await survey(place, context);
  if (!found) throw new Failure("handle-not-found", `${place.path} is not there.`);
  const marker = standingMarker(found, context.now());
  const verdicts: Failure[] = [];
  for (const file of found.bundles) {
    try {
      const opened = await openPinned(file, place.handle, open, context);
      const publication = describe(found, context.now());
      return { publication: { ...publication, state: "ready", encrypted: isEncrypted(file) }, opened };
    } catch (fault) {
      if (!(fault instanceof Failure)) throw fault;
      verdicts.push(await judge(fault, file, marker, place.handle, context));
    }
  }
  // A copy that could not be read yet may be the right one.
  const unread = verdicts.find(({ code, details }) => code === "still-arriving" && !("arrived" in details));
  throw unread ?? verdicts[0] ?? arriving(0, marker);
}

function standingMarker({ handle, tombstone, marker, fault }: Survey, now: Date): Marker {
  if (tombstone) {
    const by = tombstone.by ? ` by ${oneLine(tombstone.by, LABEL_LENGTH)}` : "";
    const when = tombstone.withdrawn ? ` ${age(tombstone.withdrawn, now)}` : "";
    throw new Failure("withdrawn", `${handle} was withdrawn${by}${when}.`);
  }
  if (!marker) throw fault ?? new Failure("still-arriving", `${handle} is still arriving: it has no marker yet.`);
  if (marker.expires && hasExpired(marker.expires, now)) {
    throw new Failure("expired", `${handle} expired ${age(marker.expires, now)}.`);
  }
  return marker;
}

const arriving = (arrived: number, { size: total }: Marker) =>
  new Failure("still-arriving", `The bundle is still arriving: ${size(arrived)} of ${size(total)} is here.`, {
    details: { arrived, total },
  });

const swapped = () => new Failure("handle-mismatch", "The bundle in the store is not the one that the handle names.");

/** The bytes that are compared with the handle are the bytes that were opened: the file is read once. */
async function openPinned<Opened extends { id: string }>(
  file: StoredFile,
  handle: string,
  open: Opener<Opened>,
  context: Context,
): Promise<Opened> {
  const fileHash = createHash("sha256");
  const stored = storedChunks(file, context);
  const bundle = isEncrypted(file) ? (await import("../age.ts")).decrypt(hashing(stored, fileHash), context) : stored;
  const opened = await open(Readable.from(bundle, { objectMode: false }));
  if (!handleMatches(handle, isEncrypted(file) ? fileHash.digest("hex") : opened.id)) throw swapped();
  return opened;
}

/** A file that did not open is arriving, damaged or unsafe, and its own fault does not say which. */
async function judge(fault: Failure, file: StoredFile, marker: Marker, handle: string, context: Context) {
  if (["still-arriving", "store-unreachable", "unsafe-store-entry", "bad-settings"].includes(fault.code)) return fault;
  const asUnsafe = fault.exitCode === DAMAGED ? new Failure("not-canonical", fault.message) : fault;
  const { size: bytes, blocks } = file.stats;
  const couldBePinned = fault.code !== "damaged-bundle" && fault.code !== "handle-mismatch";
  if (couldBePinned && (await isPinned(file, handle, bytes * ORDINARY_RATIO, context))) return asUnsafe;
  if (bytes < marker.size) return arriving(bytes, marker);
  // Its room is reserved, and nothing has been written there.
  if (bytes === marker.size && blocks === 0 && (await startsBlank(file, context))) return arriving(0, marker);
  if (!(await isDescribedBy(marker, file, context))) {
    return new Failure("damaged-bundle", "The bundle in the store is damaged: it is not what its marker describes.");
  }
  return asUnsafe.exitCode === UNSAFE || fault.code === "newer-format" ? asUnsafe : swapped();
}

async function startsBlank(file: StoredFile, context: Context): Promise<boolean> {
  for await (const chunk of storedChunks(file, context)) return !chunk.some(Boolean);
  return false;
}

/** Twice the limit is room enough for headers, the manifest and content that does not compress. */
const isOfBundleSize = ({ stats }: StoredFile, { limits }: Context) =>
  stats.size <= 2 * (limits.bundleBytes + limits.manifestBytes);

const isDescribedBy = async (marker: Marker, file: StoredFile, context: Context) =>
  file.stats.size === marker.size &&
  isOfBundleSize(file, context) &&
  sameContent(await measure(storedChunks(file, context)), marker);

/** Whether the file is the one that the handle names, found without unpacking it or inflating past `mostBytes`. */
export async function isPinned(file: StoredFile, handle: string, mostBytes: number, context: Context) {
  if (!isOfBundleSize(file, context)) return false;
  const stored = storedChunks(file, context);
  const hash = createHash("sha256");
  let bytes = 0;
  try {
    for await (const chunk of hashing(isEncrypted(file) ? stored : gunzip(stored), hash)) {
      bytes += chunk.length;
      if (bytes > mostBytes) return false;
    }
  } catch (fault) {
    if (!(fault instanceof Failure)) throw fault;
    return false;
  } finally {
    await stored.return(undefined);
  }
  return handleMatches(handle, hash.digest("hex"));
}
