// What `pick-up` is given: a pasted handle, a publication's folder, or a bare bundle.
import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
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
import { codeOf, findHandles, handleOfFolder, makeHandle, parseHandle } from "./handle.ts";
import { holdingFolder } from "./held.ts";
import { openStore } from "./open.ts";
import type { Opener, Publication } from "./store.ts";

const AGE_MAGIC = "age-encryption.org/";

type Target = { handle: string } | { folder: string } | { bundle: StoredFile };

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
): Promise<Fetched & { byPath?: boolean }> {
  const target = await interpret(options.target.trim(), context);
  if ("folder" in target) return { ...(await fetchFolder(target.folder, open, context)), byPath: true };
  if ("bundle" in target) return { ...(await fetchBare(target.bundle, open, context)), byPath: true };
  // Whoever came by it through a connector has no token of their own, so the store could not give it again.
  const downloaded = join(holdingFolder(context), target.handle);
  if (await statOf(join(downloaded, FILE.marker))) return fetchFolder(downloaded, open, context);
  return (await openStore(await loadSettings(options, context), context)).fetch(target.handle, open);
}

async function interpret(typed: string, context: Context): Promise<Target> {
  const path = asPath(typed, context);
  const stats = typed ? await statOf(path) : undefined;
  const isPublication = stats?.isDirectory() && holdsPublication(await readdir(path));
  const isNamedAsOne = handleOfFolder(basename(path)) !== undefined;
  const hasHandle = findHandles(typed).length > 0;
  const looksLikePath = /[\\/]|\.(?:gz|age)\W?$/.test(typed);

  // A handle means the hand-off that it pins, whatever else of that name lies in the working directory.
  if (hasHandle && !looksLikePath)
    return isPublication && isNamedAsOne ? { folder: path } : { handle: parseHandle(typed) };
  if (stats && !stats.isDirectory()) {
    const isCompanion = basename(path) === FILE.marker || basename(path) === FILE.page;
    return isCompanion ? { folder: dirname(path) } : { bundle: { path, stats } };
  }
  // A publication's folder may be empty, or not there, until it has synced.
  if (isPublication || (isNamedAsOne && (await statOf(dirname(path))))) return { folder: path };
  if (stats) throw notAPublication(path);
  if (looksLikePath && !hasHandle) throw new Failure("file-not-found", `${path} is not there.`);
  return { handle: parseHandle(typed) };
}

/** Some terminals paste a dropped file as its URL. */
function asPath(typed: string, context: Context): string {
  try {
    return fileURLToPath(typed);
  } catch {
    return typedPath(typed, context);
  }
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
  const fetched = await fetchFrom({ handle, path }, open, context);
  // There the marker is our own record of what the service answered.
  const isFromService = dirname(path) === holdingFolder(context);
  return isFromService ? { ...fetched, publication: { ...fetched.publication, senderVerified: true } } : fetched;
}

async function handleFromMarker(path: string, context: Context): Promise<string> {
  const marker = (await survey({ handle: "", path }, context))?.marker;
  if (!marker) return basename(path);
  return marker.id ? makeHandle(marker.title ?? "", marker.id) : codeOf(marker.sha256);
}

/** Nothing vouches for a bare bundle, and it has no marker to say that more of it is coming. */
async function fetchBare({ path, stats }: StoredFile, open: Opener<Unpacked>, context: Context): Promise<Fetched> {
  const file = { path: stats.isFile() ? await realpath(path) : path, stats };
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
