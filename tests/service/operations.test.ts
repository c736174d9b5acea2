import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { guardOf, uploadHeaders } from "../../src/engine/store/service-client/protocol.ts";
import { person } from "../../src/service/people.ts";
import { prune } from "../../src/service/prune.ts";
import { Publications } from "../../src/service/publications.ts";
import { outcomeOf, plainContext } from "../support/bundles.ts";
import { sandbox } from "../support/sandbox.ts";
import { addressOf, startRig } from "./harness.ts";
import { eventually } from "./rig/processes.ts";
import { startProxy } from "./rig/proxy.ts";
import { seed } from "./rig/seed.ts";

const rig = await startRig();
afterAll(rig.stop);

const [alice, bob] = await Promise.all(["alice", "bob"].map((name) => rig.storeFor(name)));

/** A way to the bucket that a test can tamper with. */
async function tappedBucket() {
  const tap = await startProxy(() => new URL(rig.storage.url).origin);
  onTestFinished(tap.stop);
  const variables = {
    OVERTOYOU_BUCKET_URL: tap.origin + new URL(rig.storage.url).pathname,
    OVERTOYOU_BUCKET_PUBLIC_URL: rig.storage.url,
  };
  return Object.assign(tap, { variables });
}

async function startOwnCopy(variables) {
  const copy = await rig.startCopy(variables);
  onTestFinished(() => copy.stop());
  return copy;
}

function balanceOver(...copies) {
  const before = rig.copies.splice(0, Infinity, ...copies);
  onTestFinished(() => void rig.copies.splice(0, Infinity, ...before));
}

describe("two copies on one bucket, one killed mid-publish", () => {
  test.for([
    ["as it looks for the upload", "HEAD", "/bundles/", false],
    ["as it writes the reader's entries", "PUT", "/named/", false],
    ["just before the marker", "PUT", "/records/", false],
    ["just after the marker, with its answer unsent", "PUT", "/records/", true],
  ])("%s: nothing is lost or doubled", async ([, method, part, letThrough]) => {
    const tap = await tappedBucket();
    const [doomed, survivor] = [await startOwnCopy(tap.variables), rig.copies[0]];
    balanceOver(doomed);
    tap.intercept = async (request, response) => {
      if (request.method !== method || !request.url.includes(part)) return false;
      rig.copies.push(survivor);
      if (letThrough)
        await rig.storage.request(request.url.replace(/^\/[^/]+\//, ""), {
          method,
          body: Buffer.concat(await request.toArray()),
        });
      await doomed.stop("SIGKILL");
      return response.destroy();
    };

    const draft = await rig.draft(["bob"], { files: { "artifacts/data.bin": randomBytes(1 << 20) } });
    const { publication, alreadyPublished } = await alice.publish(draft);
    expect(doomed.child.signalCode).toBe("SIGKILL");
    expect([publication.handle, alreadyPublished]).toEqual([draft.handle, false]);
    rig.copies.shift();
    expect((await rig.open(bob, draft.handle)).opened.id).toBe(draft.id);
    for (const store of [alice, bob]) expect((await store.list()).filter(({ id }) => id === draft.id)).toHaveLength(1);
  });
});

test("a withdrawal that is cut short has already emptied the bytes, and is finished by repeating it", async () => {
  const draft = await rig.draft(["bob"]);
  await alice.publish(draft);
  const tap = await tappedBucket();
  const copy = await startOwnCopy(tap.variables);
  tap.intercept = ({ method, url }, response) =>
    method === "PUT" && url.includes("/records/") && response.writeHead(403).end();
  const { error } = await rig.callTool(
    await rig.token("alice"),
    "overtoyou_withdraw",
    { handle: draft.handle },
    copy.url,
  );
  expect(error.code).toBe("store-unreachable");
  expect(error.message).not.toContain(tap.origin);
  expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("emptied");
  await alice.withdraw(draft.handle);
  expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("withdrawn");
});

test("on SIGTERM a copy takes no new request, finishes the one in hand, and exits 0", async () => {
  const tap = await tappedBucket();
  const copy = await startOwnCopy(tap.variables);
  expect(await (await fetch(`${copy.listening}/health`)).json()).toEqual({ status: "ok", name: rig.name });
  tap.intercept = async () => {
    tap.intercept = undefined;
    copy.child.kill("SIGTERM");
    await eventually("the port to close", () =>
      fetch(`${copy.listening}/health`).then(
        () => false,
        () => true,
      ),
    );
  };
  const closed = once(copy.child, "close");
  expect(await rig.callTool(await rig.token("newcomer"), "overtoyou_list", {}, copy.url)).toEqual({ publications: [] });
  expect(await closed).toEqual([0, null]);
  expect(copy.log.map((line) => JSON.parse(line).event)).toEqual(["started", "stopping", "call", "stopped"]);
});

test("the rate limit is each person's own, a batch does not get round it, and the client waits it out", async () => {
  const copy = await startOwnCopy({ OVERTOYOU_RATE_LIMIT: "30" });
  const message = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const [hasty, calm] = [await rig.token("alice"), await rig.token("bob")];
  expect((await rig.post(hasty, [message, message], copy.url)).status).toBe(400);
  const answers = await Promise.all(Array.from({ length: 60 }, () => rig.post(hasty, message, copy.url)));
  expect(answers.filter(({ ok }) => ok).length).toBeGreaterThanOrEqual(29);
  expect(answers.find(({ status }) => status === 429).headers.get("retry-after")).toMatch(/^[12]$/);
  expect((await rig.post(calm, message, copy.url)).status).toBe(200);
  balanceOver(copy);
  expect((await alice.whoAmI()).you).toBe(addressOf("alice"));
});

test("a list pages past 1,000, newest first, and costs one read for each of that person's hand-offs", async () => {
  const handles = await seed(rig, {
    count: 1100,
    owner: (index) => (index % 2 ? "collector" : "donor"),
    reader: "collector",
  });
  await seed(rig, { count: 2, owner: () => "donor", reader: "dabbler" });
  expect((await (await rig.storeFor("collector")).list()).map(({ handle }) => handle)).toEqual(handles.reverse());

  const tap = await tappedBucket();
  const copy = await startOwnCopy(tap.variables);
  const requests = [];
  tap.intercept = ({ url }) => void requests.push(url.includes("/records/") ? "record" : "listing");
  expect((await rig.callTool(await rig.token("dabbler"), "overtoyou_list", {}, copy.url)).publications).toHaveLength(2);
  expect(requests).toEqual(["listing", "listing", "record", "record"]);
});

test("dead entries that others left in a person's index make a page short, and hide nothing", async () => {
  const [handle] = await seed(rig, { count: 1, owner: () => "donor", reader: "pestered" });
  const { owner } = person(rig.provider.issuer, "pestered");
  for (let dead = 0; dead < 10; dead++) await rig.bucket.put(`recent/${owner}/000000000000${dead}.gone.gone`, "");
  const token = await rig.token("pestered");
  expect(await rig.callTool(token, "overtoyou_list", { limit: 1 })).toEqual({
    publications: [],
    cursor: "0000000000002.gone.gone",
  });
  expect(await (await rig.storeFor("pestered")).list()).toMatchObject([{ handle }]);
});

test("the same content is filed only so many times", async () => {
  const draft = await rig.draft();
  const store = await rig.storeFor("repeater");
  for (let filed = 0; filed < 2; filed++) await store.withdraw((await store.publish(draft)).publication.handle);
  const offer = await rig.offer(draft);
  const publishUnder = (filings) => {
    const caller = person(rig.provider.issuer, "repeater");
    const storage = { bucket: rig.bucket, guard: {} };
    return new Publications(caller, rig.provider.issuer, storage, plainContext({ limits: { filings } })).publish(offer);
  };
  expect(await outcomeOf(publishUnder(2))).toBe("past-limit");
  expect((await publishUnder(3)).status).toBe("upload");
});

test("the Operator's prune takes expired bundles and old unconfirmed uploads, and nothing else", async () => {
  const pruner = await rig.storeFor("pruner");
  const [kept, expired, unfinished] = [
    await rig.draft(),
    await rig.draft([], { expires: new Date(0) }),
    await rig.draft(),
  ];
  await Promise.all([pruner.publish(kept), pruner.publish(expired)]);
  const offer = await rig.offer(unfinished);
  const { url } = await rig.callTool(await rig.token("pruner"), "overtoyou_publish", offer);
  await fetch(url, { method: "PUT", headers: uploadHeaders(offer, guardOf(new URL(url))), body: unfinished.bytes });

  const operator = sandbox().person("operator", rig.variables);
  expect(await operator.json(["serve", "prune"])).toMatchObject({ status: 0, expired: 1, leftovers: 0 });
  const { owner } = person(rig.provider.issuer, "pruner");
  const nextWeek = plainContext({ now: () => new Date(Date.now() + 7 * 86_400_000) });
  expect(await prune(rig.bucket, { owner, dryRun: false }, nextWeek)).toEqual({ expired: [], leftovers: 1 });
  const left = [];
  for await (const { key } of rig.bucket.list(`bundles/${owner}/`)) left.push(key);
  expect(left).toEqual([expect.stringContaining(kept.sha256)]);
  expect(await outcomeOf(rig.open(pruner, expired.handle))).toBe("expired");
});

test("an upload that a prune may take is not confirmed, and the bundle is filed anew", async () => {
  const draft = await rig.draft();
  const offer = await rig.offer(draft);
  const { url } = await rig.callTool(await rig.token("dawdler"), "overtoyou_publish", offer);
  await fetch(url, { method: "PUT", headers: uploadHeaders(offer, guardOf(new URL(url))), body: draft.bytes });
  const publishAfter = (hours) => {
    const later = plainContext({ now: () => new Date(Date.now() + hours * 3_600_000) });
    const caller = person(rig.provider.issuer, "dawdler");
    return new Publications(caller, rig.provider.issuer, { bucket: rig.bucket, guard: {} }, later).publish(offer);
  };
  const elsewhere = { status: "upload", url: expect.stringContaining("-2.") };
  expect(await publishAfter(23)).toMatchObject(elsewhere);
  const { owner } = person(rig.provider.issuer, "dawdler");
  const nextWeek = plainContext({ now: () => new Date(Date.now() + 7 * 86_400_000) });
  expect(await prune(rig.bucket, { owner, dryRun: false }, nextWeek)).toEqual({ expired: [], leftovers: 1 });
  expect(await publishAfter(0)).toMatchObject(elsewhere);
  const store = await rig.storeFor("dawdler");
  expect(await store.list()).toEqual([]);
  expect(await outcomeOf(store.withdraw(offer.handle))).toBe("handle-not-found");
});

describe("a copy does not start", () => {
  test.for([
    ["with no provider", { OVERTOYOU_ISSUER: "" }, /OVERTOYOU_ISSUER is not set/],
    ["with an issuer that is none", { OVERTOYOU_ISSUER: `${rig.provider.issuer}/other` }, /is not the OpenID provider/],
    ["with a wrong key", { OVERTOYOU_BUCKET_SECRET: "wrong" }, /cannot use this bucket.*403/],
    ["with another bucket", { OVERTOYOU_BUCKET_URL: `${rig.storage.url}-other` }, /cannot use this bucket/],
  ])("%s", ([, variables, message]) => expect(rig.startCopy(variables)).rejects.toThrow(message));

  test("on a bucket that anyone can read at its public address", async () => {
    const front = await tappedBucket();
    front.intercept = (_, response) => response.end("right");
    const variables = { OVERTOYOU_BUCKET_PUBLIC_URL: front.variables.OVERTOYOU_BUCKET_URL };
    await expect(rig.startCopy(variables)).rejects.toThrow("read with no credential at its public address");
  });

  let uploads = 0;
  const isUpload = ({ method, url }) => method === "PUT" && url.includes("X-Amz-Signature");
  test.for([
    ["signed checksum", isUpload],
    ["written twice", (request) => isUpload(request) && ++uploads === 3],
    ["ignores If-Match", ({ headers }) => "if-match" in headers],
    ["read with no credential", ({ method, headers }) => method === "GET" && !headers.authorization],
    ["listed with no credential", ({ url, headers }) => url.includes("list-type") && !headers.authorization],
    [
      "written with no credential",
      ({ method, url, headers }) => method === "PUT" && !url.includes("?") && !headers.authorization,
    ],
    ["copy another object", ({ headers }) => /^\/.*\/[\da-f-]{36}$/.test(headers["x-amz-copy-source"])],
  ])("on a bucket that says yes where it must refuse: %s", async ([fault, isLax]) => {
    const tap = await tappedBucket();
    tap.intercept = (request, response) => isLax(request) && response.end();
    await expect(rig.startCopy(tap.variables)).rejects.toThrow(fault);
  });
});
