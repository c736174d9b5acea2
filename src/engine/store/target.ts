// What `pick-up` is given: a pasted handle, a publication's folder, or a bare bundle.
import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Unpacked } from "../bundle/unpack.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { loadSettings, type SettingsOptions, typedPath } from "../settings.ts";
import { fetchFrom } from "./folder/fetch.ts";
import { type StoredFile, storedChunks } from "./folder/files.ts";
import { FILE } from "./folder/marker.ts";
import { holdsPublication, survey } from "./folder/survey.ts";
import { codeOf, findHandles, handleOfFolder, isHandle, makeHandle, parseHandle } from "./handle.ts";
import { openStore } from "./open.ts";
import type { Opener, Publication } from "./store.ts";

const AGE_MAGIC = "age-encryption.org/";

interface Fetched {
  publication: Publication;
  opened: Unpacked;
}

/** Pasted text can be too long, or hold too much, to be a path at all. */
const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

export async function fetchTarget(
  options: SettingsOptions & { target: string },
  open: Opener<Unpacked>,
  context: Context,
): Promise<Fetched> {
  const target = options.target.trim();
  const path = /^file:\/\/\//.test(target) ? fileURLToPath(target) : typedPath(target, context);
  const stats = target ? await statOf(path) : undefined;
  const isPublication = stats?.isDirectory() && holdsPublication(await readdir(path));
  if (isPublication) return fetchFolder(path, open, context);

  // A handle must mean the hand-off that it pins, whatever file of that name lies in the working directory.
  const namesFile = stats && (/[\\/]/.test(target) || !isHandle(basename(path).toLowerCase()));
  if (namesFile && !stats.isDirectory()) {
    const isCompanion = basename(path) === FILE.marker || basename(path) === FILE.page;
    return isCompanion ? fetchFolder(dirname(path), open, context) : fetchBare(path, stats, open, context);
  }
  const hasParent = /[\\/]/.test(target) && (await statOf(dirname(path)))?.isDirectory();
  if (hasParent && handleOfFolder(basename(path))) return fetchFolder(path, open, context);
  if (namesFile) throw notAPublication(path);
  if (findHandles(target).length === 0 && /[\\/]|\.(?:gz|age)$/.test(target)) {
    throw new Failure("file-not-found", `${path} is not there.`);
  }
  const handle = parseHandle(target);
  return (await openStore(await loadSettings(options, context), context)).fetch(handle, open);
}

const notAPublication = (path: string) =>
  new Failure("bad-handle", `${path} is not a publication's folder.`, {
    remedy: `Give a handle, the folder that holds ${FILE.marker}, or a ${FILE.bundle}.`,
  });

/** The folder's name pins its content. Under any other name, such as after a download, only its marker does. */
async function fetchFolder(typed: string, open: Opener<Unpacked>, context: Context): Promise<Fetched> {
  const isStoreEntry = handleOfFolder(basename(typed)) !== undefined;
  const path = isStoreEntry ? typed : await realpath(typed);
  const handle = handleOfFolder(basename(path)) ?? (await handleFromMarker(path, context));
  return fetchFrom({ handle, path }, open, context);
}

async function handleFromMarker(path: string, context: Context): Promise<string> {
  const marker = (await survey({ handle: "", path }, context))?.marker;
  if (!marker) return basename(path);
  return marker.id ? makeHandle(marker.title ?? "", marker.id) : codeOf(marker.sha256);
}

/** Nothing vouches for a bare bundle, and it has no marker to say that more of it is coming. */
async function fetchBare(typed: string, stats: Stats, open: Opener<Unpacked>, context: Context): Promise<Fetched> {
  if (!stats.isFile()) throw new Failure("unsafe-store-entry", `${typed} is not a plain file.`);
  const file = { path: await realpath(typed), stats };
  const encrypted = await startsWith(AGE_MAGIC, file, context);
  const stored = storedChunks(file, context);
  const bundle = encrypted ? (await import("./age.ts")).decrypt(stored, context) : stored;
  const opened = await open(Readable.from(bundle, { objectMode: false }));
  const handle = makeHandle(opened.manifest.session.title, opened.id);
  return { publication: { handle, state: "ready", path: file.path, encrypted }, opened };
}

async function startsWith(text: string, file: StoredFile, context: Context): Promise<boolean> {
  for await (const chunk of storedChunks(file, context)) return chunk.toString("latin1", 0, text.length) === text;
  return false;
}
