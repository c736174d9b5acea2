import { z } from "zod";

const objectId = z.string().regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/);

/** The sender's repository as the manifest and the Digest describe it. Its strings are redacted. */
export const gitStateSchema = z.strictObject({
  /** Absent before the first commit. */
  head: objectId.optional(),
  /** Absent on a detached head. */
  branch: z.string().optional(),
  /** The repository's first commit. Absent in a shallow clone and in a long history. */
  firstCommit: objectId.optional(),
  /** Where to clone from, as `host/path`. */
  remote: z.string().optional(),
  /** The session's working directory from the repository's root, with forward slashes. Absent when it is the root. */
  folder: z.string().optional(),
  /** The commit that the patches apply to. Absent if they start from nothing. */
  base: objectId.optional(),
  /** The commits after `base`, oldest first. */
  commits: z.array(z.strictObject({ id: objectId, subject: z.string() })),
  /** The other parents of the merges among them. */
  merged: z.array(objectId).optional(),
  /** Every path that differs from `base`, from the repository's root. */
  changes: z.array(
    z.strictObject({
      path: z.string(),
      status: z.enum(["added", "modified", "deleted", "renamed"]),
      from: z.string().optional(),
      uncommitted: z.boolean(),
      /** False for an untracked or excluded file that is named only, and for all when no code travels. */
      sent: z.boolean(),
      /** What a file that is sent ends up as, by which a checkout can be seen to have it. */
      mode: z.string().optional(),
      blob: objectId.optional(),
    }),
  ),
});
export type GitState = z.infer<typeof gitStateSchema>;

export const shortId = (id: string): string => id.slice(0, 7);
