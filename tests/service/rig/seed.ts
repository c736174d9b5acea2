import { randomBytes } from "node:crypto";
import pLimit from "p-limit";
import { makeHandle } from "../../../src/engine/store/handle.ts";
import { keyOf, person } from "../../../src/service/people.ts";
import { Records } from "../../../src/service/records.ts";
import { addressOf } from "./provider.ts";

/** Files many records with the service's own code, and no bundles: enough for `list`. Gives their handles, oldest first. */
export function seed({ bucket, provider: { issuer } }, { count, owner, reader }) {
  const records = new Records(bucket);
  const readers = [{ name: addressOf(reader), key: keyOf(addressOf(reader), issuer) }];
  const start = Date.now() - count;
  return pLimit(16).map(Array(count).keys(), async (index) => {
    const id = randomBytes(32).toString("hex");
    const handle = makeHandle("Seeded", id);
    const content = { id, title: "Seeded", size: 1, sha256: id };
    const marker = {
      sender: addressOf(owner(index)),
      published: new Date(start + index).toISOString(),
      readers,
      content,
    };
    await records.create({ format: 1, owner: person(issuer, owner(index)).owner, handle, ...marker });
    return handle;
  });
}
