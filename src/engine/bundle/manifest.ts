import canonicalJson from "fast-json-stable-stringify";
import { z } from "zod";
import { gitStateSchema } from "../code/state.ts";
import { Failure } from "../errors.ts";
import { FORMAT, parseStored, sha256Schema } from "../formats.ts";
import type { Limits } from "../limits.ts";
import { sessionInfoSchema } from "../transcript/items.ts";
import { count, oneLine, size } from "../wording.ts";
import { byPath, findCollision, nameFault } from "./names.ts";

export const MEMBER = { manifest: "manifest.json", digest: "digest.md", transcript: "transcript.jsonl" } as const;
const REQUIRED: string[] = [MEMBER.digest, MEMBER.transcript];
const FOLDERS = ["artifacts/", "code/"];
const SHOWN_PATH_LENGTH = 200;
/** Parsed, `{},` takes twenty times its bytes, so the limit on a manifest's size does not bound memory alone. */
const MANIFEST_VALUES = 1_000_000;
const STARTS_A_VALUE = Buffer.from("[{,");
/** Zod would first compile each shape, which takes longer than checking one manifest against it. */
const UNCOMPILED = { jitless: true };

const manifestSchema = z.strictObject({
  format: z.literal(FORMAT),
  files: z.array(z.strictObject({ path: z.string(), size: z.int().nonnegative(), sha256: sha256Schema })),
  session: sessionInfoSchema,
  git: gitStateSchema.optional(),
  redactions: z.array(
    z.strictObject({ placeholder: z.string(), rule: z.string(), count: z.int().nonnegative(), place: z.string() }),
  ),
  /** Files that the sender let through after a false alarm. */
  allowed: z.array(z.string()),
  /** Files that the scanner could not read, such as images. */
  unscanned: z.array(z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ListedFile = Manifest["files"][number];

export const shownPath = (path: string): string => `"${oneLine(path, SHOWN_PATH_LENGTH)}"`;

export const encodeManifest = (manifest: Manifest): Buffer => Buffer.from(`${canonicalJson(manifest)}\n`);

export function checkManifestSize(bytes: number, limits: Limits): void {
  if (bytes > limits.manifestBytes) throw pastLimit(`The manifest takes ${size(bytes)}`, size(limits.manifestBytes));
}

/** Accepts only the bytes that `encodeManifest` writes for a bundle within every rule and limit. */
export function decodeManifest(bytes: Buffer, limits: Limits): Manifest {
  if (countValues(bytes) > MANIFEST_VALUES)
    throw pastLimit("The manifest lists too much", count(MANIFEST_VALUES, "value"));
  const stored = parseStored(bytes, manifestSchema, "This bundle", UNCOMPILED);
  if (!stored) throw new Failure("bad-manifest", "The bundle's manifest is not valid.");
  // zod does not look under a `__proto__` key. Its copy leaves that out, and then differs from the bytes.
  const manifest = manifestSchema.parse(stored, UNCOMPILED);
  checkSizes(manifest.files, limits);
  checkNames(manifest.files, limits);
  const inOrder = encodeManifest({ ...manifest, files: manifest.files.toSorted(byPath) });
  if (!inOrder.equals(bytes)) throw new Failure("not-canonical", "The manifest is not written as overtoyou writes it.");
  return manifest;
}

function countValues(json: Buffer): number {
  let values = 0;
  for (const byte of STARTS_A_VALUE)
    for (let at = json.indexOf(byte); at >= 0; at = json.indexOf(byte, at + 1)) values++;
  return values;
}

const pastLimit = (found: string, limit: string) =>
  new Failure("bundle-past-limit", `${found}; the limit is ${limit}.`);

function checkSizes(files: ListedFile[], limits: Limits): void {
  if (files.length > limits.bundleMembers) {
    throw pastLimit(`The bundle has ${count(files.length, "file")}`, count(limits.bundleMembers, "file"));
  }
  const total = totalSize(files);
  if (total > limits.bundleBytes) throw pastLimit(`The bundle unpacks to ${size(total)}`, size(limits.bundleBytes));
  if (files.some((file) => file.path === MEMBER.digest && file.size > limits.digestBytes)) {
    throw pastLimit("The Digest is too long", count(limits.digestBytes, "byte"));
  }
}

function checkNames(files: ListedFile[], limits: Limits): void {
  const paths = files.map(({ path }) => path);
  for (const path of paths) {
    const belongs = REQUIRED.includes(path) || FOLDERS.some((folder) => path.startsWith(folder));
    const fault = nameFault(path, limits) ?? (belongs ? undefined : `is outside ${FOLDERS.join(" and ")}`);
    if (fault) throw new Failure("unsafe-name", `The name ${shownPath(path)} ${fault}.`);
  }
  const colliding = findCollision(paths)?.map(shownPath).join(" and ");
  if (colliding) throw new Failure("name-collision", `The names ${colliding} collide on some file systems.`);
  const missing = REQUIRED.find((path) => !paths.includes(path));
  if (missing) throw new Failure("bad-manifest", `The manifest does not list ${missing}.`);
}

export const totalSize = (files: ListedFile[]): number => files.reduce((sum, file) => sum + file.size, 0);
