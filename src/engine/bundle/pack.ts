import { createHash, type Hash } from "node:crypto";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, type FailureCode } from "../errors.ts";
import { FORMAT } from "../formats.ts";
import { gzip, type Part } from "./gzip.ts";
import { hashing, lentChunks, type Measure, writeMeasured } from "./hashing.ts";
import { checkManifestSize, decodeManifest, encodeManifest, type Manifest, MEMBER } from "./manifest.ts";
import { byPath } from "./names.ts";
import { progressOver } from "./progress.ts";
import type { Member, Staging } from "./staging.ts";
import { END_OF_TAR, headerOf, paddingAfter } from "./tar.ts";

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
  const written = await writeMeasured(file, gzip(tar(encoded, members, id, context)));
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

/** The tar in parts, cut around each member that is already compressed. Reading them in order adds it all to `id`. */
function* tar(manifest: Buffer, members: Member[], id: Hash, context: Context): Generator<Part> {
  const counted = progressOver("Packing", members, context);
  async function* read(pieces: (Buffer | Member)[]) {
    for (const piece of pieces) {
      yield* hashing("file" in piece ? counted(lentChunks(piece.file, piece.size)) : [piece], id);
    }
  }
  const pieces: (Buffer | Member)[] = [headerOf({ path: MEMBER.manifest, size: manifest.length }), manifest];
  pieces.push(paddingAfter(manifest.length));
  for (const member of members) {
    pieces.push(headerOf(member));
    if (member.deflated) {
      yield { plain: read(pieces.splice(0)) };
      yield { plain: read([member]), deflated: lentChunks(member.deflated) };
    } else pieces.push(member);
    pieces.push(paddingAfter(member.size));
  }
  yield { plain: read([...pieces, END_OF_TAR]) };
}
