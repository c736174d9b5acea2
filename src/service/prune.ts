import type { Context } from "../engine/context.ts";
import { stateOf } from "./access.ts";
import type { Bucket } from "./bucket.ts";
import { bundleKey, type PublicationRecord, placeOfBundle, Records } from "./records.ts";

export interface Pruned {
  expired: PublicationRecord[];
  /** Uploads that were never confirmed, and the empty objects that withdrawals leave. */
  leftovers: number;
}

/** Deletes the bundles that nobody can fetch: one owner's, or everyone's. Records stay, to say what happened. */
export async function prune(
  bucket: Bucket,
  { owner, dryRun }: { owner?: string; dryRun: boolean },
  context: Context,
): Promise<Pruned> {
  const records = new Records(bucket);
  const now = context.now();
  const pruned: Pruned = { expired: [], leftovers: 0 };
  for await (const { key, modified } of bucket.list(owner ? `bundles/${owner}/` : "bundles/")) {
    const record = await records.read(placeOfBundle(key));
    if (record?.content && key === bundleKey(record, record.content.sha256)) {
      if (stateOf(record, now) === "ready") continue;
      pruned.expired.push(record);
      if (!dryRun) await records.update(record, (old) => ({ ...old, content: undefined }));
    } else {
      if (now.getTime() - modified.getTime() < context.limits.abandonedMs) continue;
      pruned.leftovers++;
    }
    if (!dryRun) await bucket.delete(key);
  }
  return pruned;
}
