import { AwsV4Signer } from "aws4fetch";
import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import type { Context } from "../engine/context.ts";
import { exchange, PassingFault, retrying, unreachable } from "../engine/store/service-client/http.ts";
import type { ServiceSettings } from "./settings.ts";

const xml = new XMLParser({ parseTagValue: false, processEntities: false, isArray: (tag) => tag === "Contents" });

const listing = z.object({
  ListBucketResult: z.object({
    Name: z.string().optional(),
    Contents: z
      .array(z.object({ Key: z.string(), Size: z.coerce.number(), LastModified: z.coerce.date() }))
      .default([]),
    NextContinuationToken: z.string().optional(),
  }),
});

export interface StoredObject {
  key: string;
  size: number;
  modified: Date;
}

export type Condition = { "if-none-match": "*" } | { "if-match": string };

interface Call {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Statuses that are an answer and not a fault. */
  expected?: number[];
}

/** The few S3 calls that the service needs. Keys must be made of validated parts: the signer resolves `..`. */
export class Bucket {
  readonly #settings: ServiceSettings["bucket"];
  readonly #context: Context;
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(settings: ServiceSettings["bucket"], context: Context) {
    this.#settings = settings;
    this.#context = context;
  }

  async get(key: string): Promise<{ bytes: Uint8Array; version: string } | undefined> {
    const response = await this.#call(this.address(key), { expected: [404] });
    if (!response.ok) return undefined;
    return { bytes: new Uint8Array(await response.arrayBuffer()), version: response.headers.get("etag") ?? "" };
  }

  async head(key: string): Promise<StoredObject | undefined> {
    const { ok, headers } = await this.#call(this.address(key), { method: "HEAD", expected: [404] });
    if (!ok) return undefined;
    return { key, size: Number(headers.get("content-length")), modified: new Date(headers.get("last-modified") ?? "") };
  }

  /** Resolves to whether the condition held. */
  async put(key: string, body: string, condition?: Condition): Promise<boolean> {
    const expected = condition ? [404, 412] : [];
    return (await this.#call(this.address(key), { method: "PUT", body, headers: { ...condition }, expected })).ok;
  }

  async delete(key: string): Promise<void> {
    await this.#call(this.address(key), { method: "DELETE", expected: [404] });
  }

  /** In the order of their keys, fetched a page at a time as they are wanted. */
  async *list(prefix: string, { after = "", pageSize = 1000 } = {}): AsyncGenerator<StoredObject, undefined> {
    let from: Record<string, string> | undefined = after ? { "start-after": prefix + after } : {};
    while (from) {
      const page = await this.#page({ "max-keys": String(pageSize), prefix, ...from });
      yield* page.Contents.map(({ Key, Size, LastModified }) => ({ key: Key, size: Size, modified: LastModified }));
      from = page.NextContinuationToken ? { "continuation-token": page.NextContinuationToken } : undefined;
    }
  }

  /** As the store itself gives it: an address need not show it. */
  async name(): Promise<string | undefined> {
    return (await this.#page({ "max-keys": "1", prefix: "checks/" })).Name;
  }

  async #page(query: Record<string, string>) {
    const url = new URL(this.#settings.url);
    url.search = String(new URLSearchParams({ "list-type": "2", ...query }));
    return listing.parse(xml.parse(await (await this.#call(url, {})).text())).ListBucketResult;
  }

  /** A URL that lets its holder make this one request, with these headers, for this long. A store may obey others too. */
  async presign(method: string, url: URL, lifeMs: number, headers: Record<string, string> = {}): Promise<URL> {
    url.searchParams.set("X-Amz-Expires", String(Math.max(1, Math.floor(lifeMs / 1000))));
    return (await this.#sign(url, { method, headers, signQuery: true, allHeaders: true })).url;
  }

  address(key: string, base = this.#settings.url): URL {
    return new URL(`${base.href.replace(/\/$/, "")}/${key}`);
  }

  /** As Teammates reach it. */
  publicAddress(key: string): URL {
    return this.address(key, this.#settings.publicUrl);
  }

  #sign(url: URL, options: Call & { signQuery?: boolean; allHeaders?: boolean }) {
    const { region, accessKeyId, secretAccessKey } = this.#settings;
    const key = { service: "s3", region, accessKeyId, secretAccessKey, cache: this.#signingKeys };
    return new AwsV4Signer({ url: url.href, ...options, ...key }).sign();
  }

  #call(url: URL, { method = "GET", headers = {}, body, expected = [] }: Call): Promise<Response> {
    return retrying(async () => {
      const signed = await this.#sign(url, { method, headers });
      // Something in between may compress an answer, and then drops its length and weakens its ETag.
      signed.headers.set("accept-encoding", "identity");
      const response = await exchange(url, { method, headers: signed.headers, body }, this.#context);
      if (response.ok || expected.includes(response.status)) return response;
      const code = /<Code>(\w{1,64})</.exec(await response.text())?.[1] ?? "no code";
      const cause = `refused a ${method} (HTTP ${response.status}, ${code})`;
      // 409 is how some stores answer a race between conditional writes.
      throw response.status === 409 ? new PassingFault(url, cause) : unreachable(url, cause);
    }, this.#context);
  }
}
