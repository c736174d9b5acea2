import { readFileSync } from "node:fs";
import { decodeJwt, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { withoutSlug } from "../../src/engine/store/handle.ts";
import { guardOf, uploadHeaders } from "../../src/engine/store/service-client/protocol.ts";
import { outcomeOf } from "../support/bundles.ts";
import { fixture } from "../support/sandbox.ts";
import { addressOf, startRig } from "./harness.ts";
import { eventually } from "./rig/processes.ts";
import { startProxy } from "./rig/proxy.ts";

const rig = await startRig();
afterAll(rig.stop);

const [alice, bob, carol] = await Promise.all(["alice", "bob", "carol"].map((name) => rig.storeFor(name)));
const as = async (name, tool, input, at) => rig.callTool(await rig.token(name), `overtoyou_${tool}`, input, at);
const logged = () => rig.copies.flatMap(({ log }) => log);
const headersFor = (url, offer) => uploadHeaders(offer, guardOf(new URL(url)));
const put = (url, offer, body, headers) =>
  fetch(url, { method: "PUT", body, headers: headers ?? headersFor(url, { ...offer, size: body.length }) });

async function objectsOf({ handle }, prefix = "bundles/") {
  const objects = [];
  for await (const object of rig.bucket.list(prefix)) objects.push(object);
  return objects.filter(({ key }) => key.includes(withoutSlug(handle)));
}

describe("tokens", async () => {
  const good = await rig.token("alice");
  const claims = decodeJwt(good);
  const signed = (changed, key = rig.provider.privateKey, alg = "RS256") =>
    new SignJWT({ ...claims, ...changed }).setProtectedHeader({ alg, kid: "first" }).sign(key);
  const ask = (token) => rig.post(token, { jsonrpc: "2.0", id: 1, method: "tools/list" });
  const publicKeyAsSecret = Buffer.from(rig.provider.publicKey.export({ type: "spki", format: "pem" }));

  test("the provider's token is accepted, also when signed again unchanged", async () => {
    expect([(await ask(good)).status, (await ask(await signed({}))).status]).toEqual([200, 200]);
  });

  test.for([
    ["missing", () => undefined],
    ["not a JWT", () => "opaque"],
    ["expired", () => signed({ exp: claims.iat - 1 })],
    ["never expiring", () => signed({ exp: undefined })],
    ["not yet valid", () => signed({ nbf: claims.iat + 3600 })],
    ["for another audience", () => rig.token("alice", { audience: "https://other.example.test/mcp" })],
    ["for no audience", () => signed({ aud: undefined })],
    ["from another issuer", () => signed({ iss: "https://other.example.test" })],
    ["about nobody", () => signed({ sub: "" })],
    ["unsigned", () => new UnsecuredJWT(claims).encode()],
    ["signed with another key", async () => signed({}, (await generateKeyPair("RS256")).privateKey)],
    ["signed with the public key as a shared secret", () => signed({}, publicKeyAsSecret, "HS256")],
    ["changed after signing", async () => (await signed({ sub: "bob" })).replace(/[^.]+$/, good.split(".")[2])],
  ])("a token that is %s gets 401 and the way to the metadata", async ([, make]) => {
    const response = await ask(await make());
    expect(response.status).toBe(401);
    const metadata = /resource_metadata="([^"]+)"/.exec(response.headers.get("www-authenticate"))[1];
    expect(await (await fetch(metadata)).json()).toMatchObject({
      resource: rig.url,
      resource_name: rig.name,
      authorization_servers: [rig.provider.issuer],
    });
  });

  test("a page on another site is refused, even with a token", async () => {
    const headers = { origin: "https://other.example.test", authorization: `Bearer ${good}` };
    expect((await fetch(rig.url, { method: "POST", headers })).status).toBe(403);
  });
});

describe("identity", () => {
  test.for([
    [{ email: "Kim@Example.TEST", email_verified: true }, "accepted"],
    [{ email: addressOf("kim"), email_verified: "true" }, "accepted"],
    [{ email: addressOf("kim"), email_verified: "false" }, "handle-not-found"],
    [{ email: addressOf("kim") }, "handle-not-found"],
    [{ email: addressOf("\u212aim"), email_verified: true }, "handle-not-found"],
    [{ preferred_username: addressOf("kim"), email_verified: true }, "handle-not-found"],
  ])("with the claims %j, a hand-off to kim is %s", async ([claims, outcome]) => {
    const { publication } = await alice.publish(await rig.draft(["kim"]));
    expect(await outcomeOf(rig.open(await rig.storeFor("someone", { claims }), publication.handle))).toBe(outcome);
  });

  test.for(["\u200b", "\u202e", "\ufe0f", "\u001b[0m"])(
    "an address with %j in it is no sender's name",
    async (unseen) => {
      const mimic = await rig.storeFor("mimic", {
        claims: { email: addressOf(`alice${unseen}`), email_verified: true },
      });
      expect((await mimic.publish(await rig.draft())).publication.sender).toBe("id:mimic");
    },
  );

  test("ownership follows the subject, not the address", async () => {
    const { handle } = (await alice.publish(await rig.draft())).publication;
    const heir = await rig.storeFor("heir", { claims: { email: addressOf("alice"), email_verified: true } });
    const renamed = await rig.storeFor("alice", { claims: { email: addressOf("alicia"), email_verified: true } });
    expect(await outcomeOf(rig.open(heir, handle))).toBe("handle-not-found");
    expect(await outcomeOf(heir.withdraw(handle))).toBe("handle-not-found");
    expect(await outcomeOf(renamed.withdraw(handle))).toBe("accepted");
  });

  test("someone with no address is named by their subject, and the sender is never the client's word", async () => {
    const robot = await rig.storeFor("Build|7", { claims: {} });
    const { handle } = (await alice.publish(await rig.draft([], { sender: "the boss" }))).publication;
    await alice.share(handle, { add: [(await robot.whoAmI()).you], remove: [] });
    expect((await rig.open(robot, handle)).publication).toMatchObject({
      sender: addressOf("alice"),
      senderVerified: true,
    });
    expect((await robot.publish(await rig.draft())).publication.sender).toBe("id:Build|7");
  });
});

describe("a stranger", () => {
  test("gets the same answers, from the same requests to the bucket, whether or not a handle exists", async () => {
    const spy = await startProxy(() => new URL(rig.storage.url).origin);
    onTestFinished(spy.stop);
    const copy = await rig.startCopy({ OVERTOYOU_BUCKET_URL: spy.origin + new URL(rig.storage.url).pathname });
    const draft = await rig.draft(["bob"]);
    const { handle } = draft;

    async function probe() {
      const requests = [];
      spy.intercept = ({ method, url }) => void requests.push(`${method} ${url}`);
      const answers = [];
      for (const tool of ["fetch", "share", "withdraw", "list"])
        answers.push(await as("dee", tool, { handle }, copy.url));
      const { url, ...offered } = await as("dee", "publish", await rig.offer(draft), copy.url);
      return { answers, offered, key: new URL(url).pathname, requests: requests.sort() };
    }

    const before = await probe();
    expect(before.answers[0].error.code).toBe("handle-not-found");
    expect(before.requests).not.toEqual([]);
    await alice.publish(draft);
    expect(await probe()).toEqual(before);
    await alice.withdraw(handle);
    expect(await probe()).toEqual(before);
  });

  test("who claims a handle first, for other bytes, neither blocks its owner nor misleads a reader", async () => {
    const real = await rig.draft(["bob"]);
    await carol.publish({ ...(await rig.draft(["bob", "alice"])), handle: real.handle, id: real.id });
    expect(await outcomeOf(rig.open(bob, real.handle))).toBe("handle-mismatch");
    expect(await alice.publish(real)).toMatchObject({ alreadyPublished: false, publication: { handle: real.handle } });
    const { opened, publication } = await rig.open(bob, real.handle);
    expect([opened.id, publication.sender]).toEqual([real.id, addressOf("alice")]);
  });

  test("cannot make an upload URL copy another's object, or tell whether it exists", async () => {
    const theirs = await rig.draft();
    await alice.publish(theirs);
    const keys = [...(await objectsOf(theirs)), ...(await objectsOf(theirs, "records/"))].map(({ key }) => key);
    const own = await rig.draft();
    const offer = await rig.offer(own);
    const { url } = await as("carol", "publish", offer);
    const statuses = [];
    for (const key of [...keys, "records/none.json"]) {
      const headers = { ...headersFor(url, offer), "x-amz-copy-source": rig.bucket.address(key).pathname };
      statuses.push((await put(url, offer, own.bytes, headers)).status);
    }
    expect(statuses).toEqual([403, 403, 403]);
    expect(await objectsOf(own)).toEqual([]);
  });

  test("cannot spoil a reader's list with a handle that is none, or a time of any length", async () => {
    const offer = await rig.offer(await rig.draft(["bob"]));
    for (const change of [{ handle: `${offer.handle}-2` }, { expires: `2099-01-01T00:00:00.${"0".repeat(60_000)}Z` }]) {
      expect(await as("carol", "publish", { ...offer, ...change })).toHaveProperty("error");
    }
  });

  test("cannot steer an object's key", async () => {
    const offer = await rig.offer(await rig.draft());
    for (const change of [{ handle: `../${offer.handle}` }, { sha256: "../records/x" }, { id: "ab".repeat(32) }]) {
      expect(await as("carol", "publish", { ...offer, ...change })).toHaveProperty("error");
    }
    await alice.publish(await rig.draft());
    expect((await as("dee", "list", { cursor: "../../recent/" })).publications).toEqual([]);
  });
});

describe("bytes", () => {
  test("an upload URL lasts minutes and takes only the announced bytes, once; until confirmed nothing exists", async () => {
    const draft = await rig.draft(["bob"]);
    const offer = await rig.offer(draft);
    const { url } = await as("alice", "publish", offer);
    expect(new URL(url).searchParams.get("X-Amz-Expires")).toBe("300");
    expect((await put(url, offer, Buffer.alloc(draft.size))).status).toBe(400);
    expect((await put(url, offer, Buffer.concat([draft.bytes, draft.bytes]))).status).toBe(403);
    expect((await put(url, offer, draft.bytes, {})).status).toBe(403);
    expect((await as("alice", "publish", offer)).status).toBe("upload");

    expect((await put(url, offer, draft.bytes)).status).toBe(200);
    expect((await put(url, offer, draft.bytes)).status).toBe(412);
    expect((await fetch(url)).status).toBe(403);
    expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("handle-not-found");
    expect((await as("alice", "publish", offer)).status).toBe("published");
    expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("accepted");
  });

  test("after a withdrawal, URLs that are still good neither read the bytes nor put them back", async () => {
    const draft = await rig.draft(["bob"], { title: "Plans for the merger" });
    const offer = await rig.offer(draft);
    const { url: uploadUrl } = await as("alice", "publish", offer);
    await alice.publish(draft);
    const [{ url }] = (await as("bob", "fetch", { handle: draft.handle })).copies;
    expect((await (await fetch(url)).arrayBuffer()).byteLength).toBe(draft.size);

    await alice.withdraw(draft.handle);
    expect((await put(uploadUrl, offer, draft.bytes)).status).toBe(412);
    expect(await (await fetch(url)).text()).toBe("");
    expect((await objectsOf(draft)).map(({ size }) => size)).toEqual([0]);
    const [record] = await objectsOf(draft, "records/");
    expect(await (await rig.storage.request(record.key)).text()).not.toContain(draft.title);
  });

  test("a download URL does not outlast the expiry", async () => {
    const { handle } = (await alice.publish(await rig.draft([], { expires: new Date(Date.now() + 60_000) })))
      .publication;
    const [{ url }] = (await as("alice", "fetch", { handle })).copies;
    expect(Number(new URL(url).searchParams.get("X-Amz-Expires"))).toBeLessThanOrEqual(60);
  });

  test("bytes changed in the storage are damaged, and bytes gone from it are emptied", async () => {
    const draft = await rig.draft(["bob"]);
    await alice.publish(draft);
    const [{ key }] = await objectsOf(draft);
    await rig.storage.request(key, { method: "PUT", body: Buffer.alloc(draft.size) });
    expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("damaged-bundle");
    await rig.storage.request(key, { method: "DELETE" });
    expect(await outcomeOf(rig.open(bob, draft.handle))).toBe("emptied");
    expect(await outcomeOf(rig.open(carol, draft.handle))).toBe("handle-not-found");
    expect((await alice.publish(draft)).publication.handle).toBe(`${draft.handle}-2`);
  });

  test("a discarded publication leaves no object", async () => {
    const draft = await rig.draft(["bob"]);
    await alice.publish(draft);
    expect(await objectsOf(draft, "")).toHaveLength(5);
    await alice.discard(draft.handle);
    expect(await objectsOf(draft, "")).toEqual([]);
  });
});

test("changes to one reader list through two copies at once are all kept", async () => {
  const { handle } = (await alice.publish(await rig.draft(["leaver"]))).publication;
  const joiners = ["a", "b", "c", "d"].map(addressOf);
  const changes = [...joiners.map((name) => ({ add: [name], remove: [] })), { add: [], remove: [addressOf("leaver")] }];
  await Promise.all(changes.map((change) => alice.share(handle, change)));
  expect((await alice.share(handle, { add: [], remove: [] })).readers.sort()).toEqual(joiners);
});

test("a handle that lost its slug still finds the hand-off", async () => {
  const draft = await rig.draft(["bob"]);
  await alice.publish(draft);
  expect((await rig.open(bob, withoutSlug(draft.handle))).publication.handle).toBe(draft.handle);
});

test("each read is logged, allowed or not, and no line holds a token or a signed URL", async () => {
  const { handle } = (await alice.publish(await rig.draft(["bob"]))).publication;
  await rig.open(bob, handle);
  await outcomeOf(rig.open(carol, handle));
  const reads = () =>
    logged()
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.tool === "overtoyou_fetch" && entry.handle === handle);
  await eventually("the log", () => reads().length === 2);
  expect(
    reads()
      .map(({ person, outcome }) => `${person} ${outcome}`)
      .sort(),
  ).toEqual([`${addressOf("bob")} ok`, `${addressOf("carol")} handle-not-found`]);
  expect(logged().join("\n")).not.toMatch(/eyJ|x-amz|signature=/i);
  expect(logged().join("\n")).not.toContain(rig.variables.OVERTOYOU_BUCKET_SECRET);
});

test("a bucket written by the first release is read as it was", async () => {
  const objects = JSON.parse(readFileSync(fixture("golden", "service", "bucket.json"), "utf8"));
  for (const [key, content] of Object.entries(objects)) {
    await rig.bucket.put(key, typeof content === "string" ? content : JSON.stringify(content));
  }
  const { publications } = await as("golden-reader", "list");
  expect(publications).toMatchObject([{ title: "Fix the retry loop", state: "ready", sender: addressOf("golden") }]);
  const [{ url }] = (await as("golden-reader", "fetch", { handle: publications[0].handle })).copies;
  expect(await (await fetch(url)).text()).toBe("stands for a bundle");
});
