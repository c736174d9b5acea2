import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, type FailureCode } from "../errors.ts";
import { FORMAT } from "../formats.ts";
import { gzip } from "./gzip.ts";
import { fileChunks, hashing, type Measure, writeMeasured } from "./hashing.ts";
import { checkManifestSize, decodeManifest, encodeManifest, type Manifest, MEMBER, totalSize } from "./manifest.ts";
import { byPath } from "./names.ts";
import type { Member, Staging } from "./staging.ts";
import { END_OF_TAR, headerOf, paddingAfter } from "./tar.ts";

/** Past this size, level 1 is a sixth larger than level 6 and saves time that a person would notice. */
const LARGE_BYTES = 4 << 20;

/** What the receiver would refuse as unsafe is, for the sender, only something to mend. */
const FOR_THE_SENDER: Partial<Record<FailureCode, FailureCode>> = {
  "unsafe-name": "bad-name",
  "name-collision": "bad-name",
  "bundle-past-limit": "past-limit",
};

/** `size` and `sha256` are those of `file`, the `.tar.gz`; `id` is the hash of the plain tar. */
export interface Packed extends Measure {
  id: string;
  file: string;
  manifest: Manifest;
}

export type Description = Omit<Manifest, "format" | "files">;

export async function pack(staging: Staging, description: Description, context: Context): Promise<Packed> {
  const members = staging.members.toSorted(byPath);
  const files = members.map(({ path, size, sha256 }) => ({ path, size, sha256 }));
  const encoded = encodeManifest({ ...description, format: FORMAT, files });
  const manifest = readAsReceiver(encoded, context);
  const file = join(staging.folder, "bundle.tar.gz");
  const id = createHash("sha256");
  const level = totalSize(files) > LARGE_BYTES ? 1 : 6;
  const written = await writeMeasured(file, gzip(hashing(tar(encoded, members, context), id), level));
  return { id: id.digest("hex"), file, ...written, manifest };
}

function readAsReceiver(encoded: Buffer, { limits }: Context): Manifest {
  try {
    checkManifestSize(encoded.length, limits);
    return decodeManifest(encoded, limits);
  } catch (error) {
    const { code, message } = error as Failure;
    throw new Failure(FOR_THE_SENDER[code] ?? "bug", message);
  }
}

async function* tar(manifest: Buffer, members: Member[], context: Context): AsyncGenerator<Buffer> {
  const total = totalSize(members);
  let done = 0;
  yield* [headerOf({ path: MEMBER.manifest, size: manifest.length }), manifest, paddingAfter(manifest.length)];
  for (const member of members) {
    yield headerOf(member);
    for await (const chunk of fileChunks(member.file, member.size)) {
      context.signal?.throwIfAborted();
      done += chunk.length;
      context.progress({ step: "Packing", done, total });
      yield chunk;
    }
    yield paddingAfter(member.size);
  }
  yield END_OF_TAR;
}
