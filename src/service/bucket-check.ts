import { createHash, randomUUID } from "node:crypto";
import type { Context } from "../engine/context.ts";
import { Failure } from "../engine/errors.ts";
import { exchange, retrying } from "../engine/store/service-client/http.ts";
import { uploadHeaders } from "../engine/store/service-client/protocol.ts";
import type { Bucket } from "./bucket.ts";

/** "S3-compatible" promises nothing, so each thing that the access rules rest on is tried before the service starts. */
export async function checkBucket(bucket: Bucket, context: Context): Promise<void> {
  const key = `checks/${randomUUID()}`;
  const [right, wrong] = ["right", "wrong"];
  const digest = (algorithm: string) => createHash(algorithm).update(right).digest("hex");
  const headers = uploadHeaders({ size: right.length, sha256: digest("sha256"), md5: digest("md5") });
  const signed = await bucket.presign("PUT", bucket.address(key), context.limits.signedUrlMs, headers);
  const accepts = async (url: URL, outgoing = {}) =>
    (await retrying(() => exchange(url, outgoing, context), context)).ok;
  const uploads = (body: string) => accepts(signed, { method: "PUT", headers, body });

  const demands: [fault: string, holds: () => Promise<boolean>][] = [
    ["stores an upload that does not match its signed checksum", async () => !(await uploads(wrong))],
    // If the answer to the first try was lost, the second is refused although the bytes are there.
    ["refuses a signed upload", async () => (await uploads(right)) || (await bucket.sizeOf(key)) === right.length],
    ["lets a write-once object be written twice (If-None-Match)", async () => !(await uploads(right))],
    ["can be read with no credential", async () => !(await accepts(bucket.address(key)))],
    ["ignores If-Match", async () => !(await bucket.put(key, wrong, { "if-match": `"${"0".repeat(32)}"` }))],
    [
      "refuses a write with the right If-Match",
      async () => bucket.put(key, "", { "if-match": (await bucket.get(key))?.version ?? "" }),
    ],
  ];

  const remedy = "Check the bucket's address, region, key and policy; docs/service.md says what it must do.";
  try {
    await bucket.list(key).next();
    try {
      for (const [fault, holds] of demands) {
        if (!(await holds())) throw new Failure("bad-service-settings", `It ${fault}.`);
      }
    } finally {
      await bucket.delete(key);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.code, `The service cannot use this bucket. ${error.message}`, { remedy });
  }
}
