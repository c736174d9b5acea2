import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { OWNER_ONLY } from "../scratch.ts";
import { ByteReader } from "./byte-reader.ts";
import { gunzip } from "./gzip.ts";
import { type Chunks, hashing, writeMeasured } from "./hashing.ts";
import { checkManifestSize, decodeManifest, type ListedFile, type Manifest, MEMBER, shownPath } from "./manifest.ts";
import { progressOver } from "./progress.ts";
import { BLOCK, END_OF_TAR, fieldOf, headerOf, paddingAfter, TYPE } from "./tar.ts";

export interface Unpacked {
  id: string;
  manifest: Manifest;
}

/**
 * Accepts only what `pack` would have written, and stops at the first byte that differs.
 * After a failure `emptyFolder` may hold a part of the bundle, so it must be a private one.
 */
export async function unpack(gzip: Readable, emptyFolder: string, context: Context): Promise<Unpacked> {
  const id = createHash("sha256");
  const inflated = hashing(gunzip(gzip), id);
  try {
    const tar = new ByteReader(inflated);
    const manifest = await unpackManifest(tar, emptyFolder, context);
    const counted = progressOver("Verifying", manifest.files, context);
    for (const file of manifest.files) {
      await expectHeader(tar, headerOf(file));
      await writeMember(counted(tar.chunks(file.size)), file, emptyFolder);
      await expectPadding(tar, file.size);
    }
    await expectHeader(tar, END_OF_TAR);
    await tar.expectEnd();
    return { id: id.digest("hex"), manifest };
  } finally {
    gzip.destroy();
    await inflated.return(undefined);
  }
}

async function unpackManifest(tar: ByteReader, folder: string, { limits }: Context): Promise<Manifest> {
  const header = await tar.take(BLOCK);
  if (fieldOf(header, "name") !== MEMBER.manifest) {
    throw new Failure("bad-manifest", "This is not a bundle: it does not start with a manifest.");
  }
  const size = Math.max(0, Number.parseInt(fieldOf(header, "size"), 8) || 0);
  if (!header.equals(headerOf({ path: MEMBER.manifest, size }))) throw notCanonical();
  checkManifestSize(size, limits);
  const bytes = await tar.take(size);
  const manifest = decodeManifest(bytes, limits);
  await expectPadding(tar, size);
  await writeMeasured(join(folder, MEMBER.manifest), [bytes]);
  return manifest;
}

async function writeMember(content: Chunks, { path, sha256 }: ListedFile, folder: string): Promise<void> {
  const file = join(folder, path);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: OWNER_ONLY.folder });
    if ((await writeMeasured(file, content)).sha256 === sha256) return;
  } catch (error) {
    // A file system can join names in ways of its own, as Windows does with short names.
    if (systemCode(error) !== "EEXIST") throw error;
    throw new Failure("name-collision", `The name ${shownPath(path)} collides with another on this file system.`);
  }
  throw new Failure("member-mismatch", `The content of ${shownPath(path)} is not what the manifest lists.`);
}

async function expectPadding(tar: ByteReader, size: number): Promise<void> {
  const padding = paddingAfter(size);
  if (!(await tar.take(padding.length)).equals(padding)) throw notCanonical();
}

async function expectHeader(tar: ByteReader, header: Buffer): Promise<void> {
  for (let at = 0; at < header.length; at += BLOCK) {
    const [found, expected] = [await tar.take(BLOCK), header.subarray(at, at + BLOCK)];
    if (!found.equals(expected)) throw describeDifference(found, expected);
  }
}

const notCanonical = () => new Failure("not-canonical", "The bundle's tar holds bytes that overtoyou does not write.");

/** Any difference refuses the bundle. This only finds the words for it. */
function describeDifference(found: Buffer, expected: Buffer): Failure {
  const differs = (field: "name" | "size") => fieldOf(found, field) !== fieldOf(expected, field);
  if (!found.some(Boolean)) return new Failure("member-mismatch", "The bundle lacks a file that its manifest lists.");
  if (!fieldOf(found, "magic").startsWith("ustar")) return notCanonical();
  if (!Object.values<string>(TYPE).includes(fieldOf(found, "type"))) {
    return new Failure("unsafe-member-type", "The bundle holds a link, a device or something else that is not a file.");
  }
  if (differs("name"))
    return new Failure("unlisted-member", "The bundle holds a file that its manifest does not list.");
  if (differs("size")) return new Failure("member-mismatch", "A file is not of the size that the manifest lists.");
  return notCanonical();
}
