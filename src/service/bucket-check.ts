import { createHash, randomUUID } from "node:crypto";
import type { Context } from "../engine/context.ts";
import { Failure } from "../engine/errors.ts";
import { exchange, type Outgoing, retrying } from "../engine/store/service-client/http.ts";
import { COPY_GUARDS, type Guard, uploadHeaders } from "../engine/store/service-client/protocol.ts";
import type { Bucket } from "./bucket.ts";

const [RIGHT, WRONG] = ["right", "wrong"];
const digest = (algorithm: string) => createHash(algorithm).update(RIGHT).digest("hex");
const OFFER = { size: RIGHT.length, sha256: digest("sha256"), md5: digest("md5") };
/** The service may have no route to the address that Teammates use. */
const PUBLIC_WAIT_MS = 3000;

const unfit = (fault: string) => new Failure("bad-service-settings", `It ${fault}.`);

/**
 * "S3-compatible" promises nothing, so each thing that the access rules rest on is tried before the service starts.
 * Gives the guard that this store's upload URLs need.
 */
export async function checkBucket(bucket: Bucket, context: Context): Promise<Guard> {
  const remedy = "Check the bucket's address, region, key and policy; docs/service.md says what it must do.";
  try {
    const name = await bucket.name();
    if (!name) throw unfit("does not give its name in a listing");
    const trial = new Trial(bucket, context);
    try {
      await trial.requireRules();
      return await trial.findGuard(name);
    } finally {
      await trial.clearUp();
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.code, `The service cannot use this bucket. ${error.message}`, { remedy });
  }
}

class Trial {
  readonly #bucket: Bucket;
  readonly #context: Context;
  readonly #key = `checks/${randomUUID()}`;
  readonly #used = new Set([this.#key]);

  constructor(bucket: Bucket, context: Context) {
    this.#bucket = bucket;
    this.#context = context;
  }

  async requireRules(): Promise<void> {
    const [bucket, key] = [this.#bucket, this.#key];
    const refuses = async (answer: Promise<Response>) => !(await answer).ok;
    const listing = new URL("?list-type=2&max-keys=1", bucket.address(""));
    const demands: [fault: string, holds: () => Promise<boolean>][] = [
      ["stores an upload that does not match its signed checksum", () => refuses(this.#upload(key, { body: WRONG }))],
      ["refuses a signed upload", () => this.#stores(key, {})],
      ["lets a write-once object be written twice (If-None-Match)", () => refuses(this.#upload(key))],
      ["can be read with no credential", () => refuses(this.#send(bucket.address(key)))],
      ["can be read with no credential at its public address", async () => (await this.#readInPublic()) !== RIGHT],
      ["can be listed with no credential", () => refuses(this.#send(listing))],
      [
        "can be written with no credential",
        () => refuses(this.#send(bucket.address(key), { method: "PUT", body: RIGHT })),
      ],
      ["ignores If-Match", async () => !(await bucket.put(key, WRONG, { "if-match": `"${"0".repeat(32)}"` }))],
      [
        "refuses a write with the right If-Match",
        async () => bucket.put(key, RIGHT, { "if-match": (await bucket.get(key))?.version ?? "" }),
      ],
    ];
    for (const [fault, holds] of demands) {
      if (!(await holds())) throw unfit(fault);
    }
  }

  /** A store that answers differently for a source that exists has looked at it, whether or not it then copied it. */
  async findGuard(bucketName: string): Promise<Guard> {
    for (const guard of [{}, ...COPY_GUARDS]) {
      const copying = async (source: string) => {
        const added = { "x-amz-copy-source": `/${bucketName}/${source}` };
        return (await this.#upload(this.#newKey(), { guard, added })).status;
      };
      const isBlind = (await copying(this.#key)) === (await copying(`${this.#key}.missing`));
      if (isBlind && (await this.#stores(this.#newKey(), guard))) return guard;
    }
    throw unfit("lets the holder of an upload URL copy another object (x-amz-copy-source)");
  }

  async clearUp(): Promise<void> {
    await Promise.all([...this.#used].map((key) => this.#bucket.delete(key)));
  }

  #newKey(): string {
    const key = `${this.#key}.${this.#used.size}`;
    this.#used.add(key);
    return key;
  }

  /** If the answer to the first try was lost, the second is refused although the bytes are there. */
  async #stores(key: string, guard: Guard): Promise<boolean> {
    return (await this.#upload(key, { guard })).ok || (await this.#bucket.head(key))?.size === RIGHT.length;
  }

  /** The `added` headers are sent but not signed. */
  async #upload(key: string, { body = RIGHT, guard = {}, added = {} } = {}): Promise<Response> {
    const headers = uploadHeaders(OFFER, guard);
    const url = await this.#bucket.presign("PUT", this.#bucket.address(key), this.#context.limits.signedUrlMs, headers);
    return this.#send(url, { method: "PUT", headers: { ...headers, ...added }, body });
  }

  async #readInPublic(): Promise<string | undefined> {
    const impatient = { ...this.#context, limits: { ...this.#context.limits, storeStallMs: PUBLIC_WAIT_MS } };
    return (await exchange(this.#bucket.publicAddress(this.#key), {}, impatient).catch(() => undefined))?.text();
  }

  #send(url: URL, outgoing: Outgoing = {}): Promise<Response> {
    return retrying(() => exchange(url, outgoing, this.#context), this.#context);
  }
}
