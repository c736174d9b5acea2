import { z } from "zod";
import { FORMAT, sha256Schema } from "../../formats.ts";

export const FILE = {
  bundle: "bundle.tar.gz",
  encryptedBundle: "bundle.tar.gz.age",
  page: "start-here.html",
  marker: "publication.json",
  tombstone: "withdrawn.json",
  tombstoneStub: ".withdrawn.json.icloud",
} as const;

/** Each also matches conflict copies, which clients name by adding words before the first or the last extension. */
export const NAMED = {
  bundle: /^bundle.*\.(?:gz|age)$/i,
  marker: /^publication.*\.json$/i,
  tombstone: /^\.?withdrawn.*\.json(?:\.icloud)?$/i,
} as const;

const time = z.iso.datetime({ offset: true });

export const markerSchema = z.object({
  format: z.literal(FORMAT),
  /** The id and the title are absent when the bundle is encrypted. */
  id: sha256Schema.optional(),
  title: z.string().optional(),
  /** Of the stored file. */
  size: z.int().nonnegative(),
  sha256: sha256Schema,
  published: time,
  sender: z.string(),
  expires: time.optional(),
});
export type Marker = z.infer<typeof markerSchema>;

export const tombstoneSchema = z.object({
  format: z.literal(FORMAT),
  withdrawn: time,
  by: z.string(),
  /** From the marker, if there was one. */
  published: time.optional(),
  sender: z.string().optional(),
});
export type Tombstone = z.infer<typeof tombstoneSchema>;
