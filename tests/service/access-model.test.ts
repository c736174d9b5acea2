// Generated sequences of publish, share, withdraw and read by several people, against a model of the access rules.
import { randomUUID } from "node:crypto";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { nthCopy } from "../../src/engine/store/handle.ts";
import { outcomeOf } from "../support/bundles.ts";
import { runs } from "../support/runs.ts";
import { addressOf, startRig } from "./harness.ts";

const rig = await startRig();
afterAll(rig.stop);

/** The last one's token carries the first one's address, unverified. */
const PEOPLE = ["ann", "bo", "cy", "impostor"];
const person = fc.constantFrom(...PEOPLE);
const readers = fc.subarray(PEOPLE);
const target = { content: fc.constantFrom(0, 0, 1), copy: fc.constantFrom(1, 1, 1, 2) };
const step = (kind, fields) => fc.record({ kind: fc.constant(kind), who: person, ...target, ...fields });
const publishing = step("publish", { readers, honest: fc.constantFrom(true, true, true, false) });
const steps = fc.array(
  fc.oneof(publishing, step("share", { add: readers, remove: readers }), step("withdraw"), step("read")),
  { minLength: 6, maxLength: 14 },
);

class Model {
  /** Oldest first. */
  publications = [];

  own(who, handle) {
    return this.publications.find((each) => each.owner === who && each.handle === handle);
  }

  visible(who) {
    return this.publications.filter(({ owner, readers }) => owner === who || (readers.has(who) && who !== "impostor"));
  }

  publish(who, base, readers, honest) {
    let copy = 1;
    while (this.own(who, nthCopy(base, copy))?.withdrawn) copy++;
    const handle = nthCopy(base, copy);
    const alreadyPublished = this.own(who, handle) !== undefined;
    if (!alreadyPublished) this.publications.push({ owner: who, handle, honest, readers: new Set(), withdrawn: false });
    this.share(who, handle, readers, []);
    return { handle, alreadyPublished };
  }

  share(who, handle, add, remove) {
    const own = this.own(who, handle);
    if (!own || own.withdrawn) return own ? "withdrawn" : "handle-not-found";
    own.readers = new Set([...own.readers, ...add].filter((reader) => !remove.includes(reader)));
    return "accepted";
  }

  withdraw(who, handle) {
    const own = this.own(who, handle);
    if (own) own.withdrawn = true;
    return own ? "accepted" : "handle-not-found";
  }

  read(who, handle) {
    const found = this.visible(who).filter((each) => each.handle === handle);
    const standing = found.filter(({ withdrawn }) => !withdrawn);
    if (standing.some(({ honest }) => honest)) return "accepted";
    if (standing.length > 0) return "handle-mismatch";
    return found.length > 0 ? "withdrawn" : "handle-not-found";
  }
}

test("the service does what the model does, whichever copy answers", async () => {
  const seen = new Set();
  const property = fc.property(publishing, steps, async (first, rest) => {
    const run = randomUUID().slice(0, 8);
    const address = (who) => addressOf(`${who}-${run}`);
    const shouted = (who) => address(who).toUpperCase();
    const stores = {};
    for (const who of PEOPLE) {
      const claims = who === "impostor" ? { email: address("ann"), email_verified: false } : undefined;
      stores[who] = await rig.storeFor(`${who}-${run}`, { claims });
    }
    const [decoy, ...contents] = [await rig.draft(), await rig.draft(), await rig.draft()];
    const model = new Model();

    async function read(who, handle, id) {
      const reading = rig.open(stores[who], handle);
      const outcome = await outcomeOf(reading);
      expect(outcome).toBe(model.read(who, handle));
      if (outcome === "accepted") expect((await reading).opened.id).toBe(id);
      seen.add(outcome);
    }

    for (const { kind, who, content, copy, ...given } of [first, ...rest]) {
      const draft = contents[content];
      const handle = nthCopy(draft.handle, copy);
      if (kind === "publish") {
        const bytes = given.honest ? draft : decoy;
        const audience = { readers: given.readers.map(shouted) };
        const result = await stores[who].publish({ ...bytes, handle: draft.handle, id: draft.id, audience });
        expect({ handle: result.publication.handle, alreadyPublished: result.alreadyPublished }).toEqual(
          model.publish(who, draft.handle, given.readers, given.honest),
        );
      } else if (kind === "share") {
        const change = { add: given.add.map(address), remove: given.remove.map(shouted) };
        expect(await outcomeOf(stores[who].share(handle, change))).toBe(
          model.share(who, handle, given.add, given.remove),
        );
      } else if (kind === "withdraw") {
        expect(await outcomeOf(stores[who].withdraw(handle))).toBe(model.withdraw(who, handle));
      } else {
        await read(who, handle, draft.id);
      }
    }

    for (const who of PEOPLE) {
      for (const { handle, id } of contents) await read(who, handle, id);
      const listed = (await stores[who].list()).map(({ handle, state, readers }) => [handle, state, readers?.sort()]);
      const expected = model.visible(who).map(({ handle, withdrawn, owner, readers }) => {
        return [
          handle,
          withdrawn ? "withdrawn" : "ready",
          owner === who ? [...readers].map(address).sort() : undefined,
        ];
      });
      expect(listed).toEqual(expected.reverse());
    }
  });
  await fc.assert(property, runs(40));
  expect([...seen].sort()).toEqual(["accepted", "handle-mismatch", "handle-not-found", "withdrawn"]);
});
