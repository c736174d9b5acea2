// The store service on SeaweedFS and a real OpenID provider. Clients, servers and storage share this machine.
import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startRig } from "../tests/service/harness.ts";
import { seed } from "../tests/service/rig/seed.ts";

const CLIENTS = 50;
const ROUNDS = 3;
const BUNDLE_BYTES = 256 * 1024;
const OWN = 50;
const OTHERS = 10_000;
const LISTINGS = 41;

async function ownRig(options) {
  const rig = await startRig(options);
  onTestFinished(rig.stop);
  return rig;
}

function stopwatch() {
  const taken = {};
  async function timed(name, work) {
    const started = performance.now();
    const result = await work();
    taken[name] = [...(taken[name] ?? []), performance.now() - started];
    return result;
  }
  const at = (name, share) => Math.round(taken[name].toSorted((a, b) => a - b)[Math.floor(taken[name].length * share)]);
  const row = (name) => ({
    step: name,
    runs: taken[name].length,
    "median ms": at(name, 0.5),
    "p95 ms": at(name, 0.95),
  });
  return { timed, median: (name) => at(name, 0.5), show: () => console.table(Object.keys(taken).map(row)) };
}

test(`${CLIENTS} clients at once, on two copies, meet no error`, async () => {
  const rig = await ownRig();
  const { timed, show } = stopwatch();
  const names = Array.from({ length: CLIENTS }, (_, index) => `person-${index}`);
  const stores = await Promise.all(names.map((name) => rig.storeFor(name)));
  // A retry would hide a fault from the clients, so the answers are counted on their way.
  const statuses = {};
  rig.balancer.intercept = (_, response) =>
    void response.on("close", () =>
      Object.assign(statuses, { [response.statusCode]: (statuses[response.statusCode] ?? 0) + 1 }),
    );

  async function work(store, index) {
    const next = (index + 1) % CLIENTS;
    for (let round = 0; round < ROUNDS; round++) {
      const draft = await rig.draft([names[next]], { files: { "artifacts/data.bin": randomBytes(BUNDLE_BYTES) } });
      await timed("publish", () => store.publish(draft));
      expect((await timed("fetch", () => rig.open(stores[next], draft.handle))).opened.id).toBe(draft.id);
      expect(await timed("list", () => stores[next].list())).toContainEqual(expect.objectContaining({ id: draft.id }));
      await timed("withdraw", () => store.withdraw(draft.handle));
    }
  }

  await Promise.all(stores.map(work));
  show();
  console.log("Answers by HTTP status:", statuses);
  expect(Object.keys(statuses)).toEqual(["200"]);
  expect(rig.copies.flatMap(({ log }) => log).filter((line) => JSON.parse(line).event === "fault")).toEqual([]);
});

test(`one person's list of ${OWN} is no slower beside ${OTHERS} publications by others`, async () => {
  const rigs = { alone: await ownRig({ copies: 1 }), "beside others": await ownRig({ copies: 1 }) };
  await seed(rigs["beside others"], { count: OTHERS, owner: (index) => `other-${index % 200}`, reader: "colleague" });
  const stores = {};
  for (const [name, rig] of Object.entries(rigs)) {
    await seed(rig, { count: OWN, owner: () => "lister", reader: "colleague" });
    stores[name] = await rig.storeFor("lister");
  }

  // Two buckets take turns, so that whatever else the machine is doing slows both alike.
  const { timed, median, show } = stopwatch();
  for (let turn = 0; turn < LISTINGS; turn++) {
    for (const [name, store] of Object.entries(stores)) expect(await timed(name, () => store.list())).toHaveLength(OWN);
  }
  show();
  expect(median("beside others")).toBeLessThan(median("alone") * 1.5);
});
