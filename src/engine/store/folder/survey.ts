// What a publication's folder holds, from its marker and its sizes alone.
import { existsSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { parseStored } from "../../formats.ts";
import { oneLine } from "../../wording.ts";
import { hasExpired } from "../expiry.ts";
import { withoutSlug } from "../handle.ts";
import type { Publication } from "../store.ts";
import { isPlainFolder, look, readIfAtHand, readSmall, type StoredFile, unreadable } from "./files.ts";
import { FILE, type Marker, markerSchema, NAMED, type Tombstone, tombstoneSchema } from "./marker.ts";

export const LABEL_LENGTH = 200;

export interface Place {
  handle: string;
  path: string;
  /** True when the store's listing has shown that it is a plain folder. */
  isFolder?: boolean;
}

export interface Survey extends Place {
  names: string[];
  /** Present even if it cannot be read: that it is there is enough. */
  tombstone?: Partial<Tombstone>;
  marker?: Marker;
  /** Why there is no marker to go by. Absent when there is simply none. */
  fault?: Failure;
  /** The bundle first, then its conflict copies. */
  bundles: StoredFile[];
}

/** `undefined` when there is no such folder. Whatever is wrong inside one is reported, not thrown. */
export async function survey({ handle, path }: Place, context: Context): Promise<Survey | undefined> {
  const found: Survey = { handle, path, names: [], bundles: [] };
  try {
    if (!isPlainFolder(path)) return undefined;
    found.names = readdirSync(path);
    const [tombstone] = filesNamed(NAMED.tombstone, found);
    if (tombstone) return { ...found, tombstone: await readTombstone(tombstone, context) };
    found.bundles = filesNamed(NAMED.bundle, found);
    found.marker = await firstMarker(filesNamed(NAMED.marker, found), context);
  } catch (error) {
    const fault = unreadable(path, error);
    if (!(fault instanceof Failure)) throw fault;
    found.fault = fault;
  }
  return found;
}

/**
 * A whole publication under its usual names, as nearly all are, found without listing its folder or waiting.
 * That keeps `list` fast. `undefined` for anything else, which takes a survey.
 */
export function glance({ handle, path, isFolder }: Place, context: Context): Survey | undefined {
  const inside = (name: string) => look(path + sep + name);
  if (!isFolder || existsSync(path + sep + FILE.tombstone) || existsSync(path + sep + FILE.tombstoneStub)) return;
  try {
    const file = inside(FILE.marker);
    const bytes = file && readIfAtHand(file, context);
    const marker = bytes && parseStored(bytes, markerSchema, "This publication");
    const bundle = marker && inside(marker.id ? FILE.bundle : FILE.encryptedBundle);
    return bundle && hasSizeOf(marker, bundle) ? { handle, path, names: [], marker, bundles: [bundle] } : undefined;
  } catch {
    return undefined;
  }
}

const hasSizeOf = ({ size }: Marker, { stats }: StoredFile) => stats.isFile() && stats.size === size;

/** A conflict copy's name is longer than the name that it was made from. */
const filesNamed = (pattern: RegExp, { path, names }: Survey): StoredFile[] =>
  names
    .filter((name) => pattern.test(name))
    .sort((one, other) => one.length - other.length)
    .flatMap((name) => look(path + sep + name) ?? []);

async function readTombstone(file: StoredFile, context: Context): Promise<Partial<Tombstone>> {
  try {
    const bytes = await readSmall(file, context);
    return (bytes && parseStored(bytes, tombstoneSchema, "This tombstone")) ?? {};
  } catch {
    return {};
  }
}

async function firstMarker(files: StoredFile[], context: Context): Promise<Marker | undefined> {
  let firstFault: unknown;
  for (const file of files) {
    try {
      return await readMarker(file, context);
    } catch (fault) {
      firstFault ??= fault;
    }
  }
  if (firstFault) throw firstFault;
  return undefined;
}

async function readMarker(file: StoredFile, context: Context): Promise<Marker> {
  const bytes = await readSmall(file, context);
  const marker = bytes && parseStored(bytes, markerSchema, "This publication");
  if (marker) return marker;
  if (bytes && isStartOfMarker(bytes.toString())) throw new Failure("still-arriving", `${file.path} is not whole yet.`);
  throw new Failure("damaged-marker", `${file.path} is not a valid marker.`);
}

const OPENING = '{\n  "format": ';
const isStartOfMarker = (text: string) => OPENING.startsWith(text.slice(0, OPENING.length)) && !text.includes("\n}");

export const isEncrypted = ({ path }: StoredFile): boolean => /\.age$/i.test(path);

export const holdsPublication = (names: string[]): boolean =>
  names.some((name) => name === FILE.page || Object.values(NAMED).some((pattern) => pattern.test(name)));

/** Someone's own folder, whose name only happens to look like a handle. Sync clients' files start with `.` or `~`. */
export const isForeign = ({ names }: Survey): boolean =>
  !holdsPublication(names) && names.some((name) => !/^[.~]|^desktop\.ini$/i.test(name));

function stateOf({ tombstone, marker, fault, bundles }: Survey, now: Date): Publication["state"] {
  if (tombstone) return "withdrawn";
  if (!marker) return fault && fault.code !== "still-arriving" ? "damaged" : "arriving";
  if (hasExpired(marker.expires, now)) return "expired";
  if (bundles.some((bundle) => hasSizeOf(marker, bundle))) return "ready";
  const stats = bundles[0]?.stats;
  return !stats || (stats.isFile() && stats.size < marker.size) ? "arriving" : "damaged";
}

const label = (claimed: string | undefined) => claimed && oneLine(claimed, LABEL_LENGTH);

export function describe(found: Survey, now: Date): Publication {
  const { handle, path, marker, tombstone, fault } = found;
  return {
    handle,
    state: stateOf(found, now),
    path,
    encrypted: marker ? marker.id === undefined : withoutSlug(handle) === handle,
    id: marker?.id,
    title: label(marker?.title),
    sender: label((marker ?? tombstone)?.sender),
    published: (marker ?? tombstone)?.published,
    expires: marker?.expires,
    size: marker?.size,
    problem: fault?.message.replace(path + sep, "").replace(path, handle),
  };
}
