import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { checkDestination, moveIntoPlace } from "../bundle/destination.ts";
import type { Manifest } from "../bundle/manifest.ts";
import { type Unpacked, unpack } from "../bundle/unpack.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { makePrivateFolder, withScratch } from "../scratch.ts";
import { type SettingsOptions, typedPath } from "../settings.ts";
import { fetchTarget } from "../store/target.ts";

const POLL_MS = { first: 100, longest: 1000 };
const SYNC_HAS_STOPPED = "Check that the sync client is running on both machines.";

export interface ReceiveOptions extends SettingsOptions {
  /** A handle as it was pasted, a publication's folder or a bare bundle. */
  target: string;
  /** Without it, the bundle is unpacked in the user's state folder. */
  out?: string | undefined;
  waitSeconds?: number | undefined;
}

export interface Received {
  handle: string;
  id: string;
  /** The folder that holds the bundle's members, each just found to be as the manifest lists it. */
  path: string;
  manifest: Manifest;
  /** Only claimed, unless `senderVerified`. */
  sender?: string | undefined;
  senderVerified?: boolean | undefined;
  published?: string | undefined;
  expires?: string | undefined;
  encrypted: boolean;
  /** It was named by its path, so the store may not know its handle. */
  byPath?: boolean | undefined;
}

/** Verifies a bundle while unpacking it to a private folder, then renames that into place. */
export async function receive(options: ReceiveOptions, context: Context): Promise<Received> {
  const out = options.out === undefined ? undefined : typedPath(options.out, context);
  if (out) await checkDestination(out);
  return withScratch(context, async (scratch) => {
    const folder = join(scratch, "unpacked");
    const { publication, opened, byPath } = await waiting(options.waitSeconds ?? 0, context, (context) =>
      fetchTarget(options, (bundle) => unpackAfresh(bundle, folder, context), context),
    );
    const { handle, sender, senderVerified, published, expires, encrypted } = publication;
    if (out) await moveIntoPlace(folder, opened.manifest, out);
    const path = out ?? (await keep(folder, opened.manifest, handle, context));
    return { handle, ...opened, path, sender, senderVerified, published, expires, encrypted, byPath };
  });
}

/** Leaves in `out` exactly what a receiver of `bundleFile` would get. */
export function unpackTo(bundleFile: string, out: string, context: Context): Promise<Unpacked & { path: string }> {
  return withScratch(context, async (scratch) => {
    const folder = await makePrivateFolder(join(scratch, "unpacked"));
    const unpacked = await unpack(createReadStream(bundleFile), folder, context);
    const path = typedPath(out, context);
    await moveIntoPlace(folder, unpacked.manifest, path);
    return { ...unpacked, path };
  });
}

async function unpackAfresh(bundle: Readable, folder: string, context: Context): Promise<Unpacked> {
  // An error that comes before the stream is read is thrown by the first read.
  bundle.on("error", () => {});
  await rm(folder, { recursive: true, force: true });
  return unpack(bundle, await makePrivateFolder(folder), context);
}

/** Files it in the state folder. An earlier copy that the receiver has edited stays, and this one goes beside it. */
async function keep(folder: string, manifest: Manifest, handle: string, context: Context): Promise<string> {
  const parent = await makePrivateFolder(join(context.stateFolder, "received"));
  for (let copy = 1; ; copy++) {
    const path = join(parent, copy === 1 ? handle : `${handle}.${copy}`);
    try {
      await moveIntoPlace(folder, manifest, path);
      return path;
    } catch (error) {
      if (!(error instanceof Failure && error.code === "output-not-empty")) throw error;
    }
  }
}

/** Tries again, until `seconds` have passed, for as long as waiting can help. */
async function waiting<Result>(seconds: number, context: Context, attempt: (context: Context) => Promise<Result>) {
  if (!(seconds >= 0)) throw new Failure("usage", "--wait takes a number of seconds, such as 60.");
  const deadline = performance.now() + seconds * 1000;
  const quietly = { ...context, progress() {} };
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(tries === 0 ? context : quietly);
    } catch (error) {
      const canHelp = error instanceof Failure && ["still-arriving", "handle-not-found"].includes(error.code);
      if (!canHelp || seconds === 0) throw error;
      const left = deadline - performance.now();
      if (left <= 0) {
        const next = error.remedy.includes("--wait") ? SYNC_HAS_STOPPED : error.remedy;
        const remedy = `Nothing more came in ${seconds} s. ${next}`;
        throw new Failure(error.code, error.message, { remedy, details: error.details });
      }
      const { arrived, total } = error.details as { arrived?: number; total?: number };
      context.progress({ step: "Waiting for the hand-off to arrive", done: arrived, total });
      await sleep(Math.min(left, POLL_MS.first * 2 ** tries, POLL_MS.longest), undefined, { signal: context.signal });
    }
  }
}
