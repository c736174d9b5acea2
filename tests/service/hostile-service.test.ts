// The client against a service that lies. The service and its storage are mocks on loopback.
import { createServer } from "node:http";
import { UnsecuredJWT } from "jose";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { login } from "../../src/engine/operations/login.ts";
import { openServiceStore } from "../../src/engine/store/service-client/store.ts";
import { makeDraft, openerUnder } from "../support/bundles.ts";
import { sandbox } from "../support/sandbox.ts";
import { listen, requireLoopbackOnly } from "./rig/processes.ts";

requireLoopbackOnly();
const space = sandbox(afterAll);
const draft = await makeDraft(space.root);
const { handle, size, sha256 } = draft;
const publication = { handle, state: "ready", sender: "eve@example.test", published: "2027-01-02T09:00:00.000Z" };
const SIGNATURE = "signature-that-must-not-be-shown";

async function mock() {
  const party = { requests: [], answer: undefined };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    party.requests.push({ url: request.url, headers: request.headers, body });
    party.answer(response, body, request);
  });
  Object.assign(party, await listen(server));
  afterAll(party.stop);
  return party;
}

const [service, storage, bystander] = [await mock(), await mock(), await mock()];
const url = `${service.origin}/mcp`;
const signedUrl = `${storage.origin}/bundle?X-Amz-Signature=${SIGNATURE}`;
const json = (response, value) =>
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
const redirect = (response) => response.writeHead(307, { location: bystander.origin }).end();

function toolsAnswer(answer) {
  service.answer = (response, body) => {
    const { id, method, params } = JSON.parse(body);
    const result =
      method === "server/discover"
        ? { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, ttlMs: 0, cacheScope: "private" }
        : { content: [{ type: "text", text: JSON.stringify(answer(params)) }] };
    json(response, { jsonrpc: "2.0", id, result: { resultType: "complete", ...result } });
  };
}

const offering = (changed) =>
  toolsAnswer(() => ({ copies: [{ publication, size, sha256, url: signedUrl, ...changed }] }));
const tokenFor = (aud) => new UnsecuredJWT({ aud }).encode();
const limits = { serviceRetryMs: 1, storeStallMs: 1500 };
const contextWith = (token) => space.person("reader", { OVERTOYOU_TOKEN: token }).context({ limits });
const storeAt = (address = url, token = tokenFor(address)) => openServiceStore(address, contextWith(token));
const pickUp = (store = storeAt()) => store.fetch(handle, openerUnder(space.root));

/** The failure that `work` ends in, which shows neither the token nor the signature. */
async function failureOf(work) {
  const failure = await work.then(
    () => expect.unreachable(),
    (error) => error,
  );
  expect(failure.name).toBe("Failure");
  expect(failure.message + failure.remedy).not.toMatch(new RegExp(`eyJ|${SIGNATURE}`));
  return failure;
}

beforeEach(() => {
  for (const party of [service, storage, bystander]) party.requests.length = 0;
  storage.answer = (response) => response.end(draft.bytes);
  bystander.answer = (response) => response.end();
  offering();
});

describe("the token", () => {
  test("goes to the service and never to the storage, in either direction", async () => {
    expect((await pickUp()).opened.id).toBe(draft.id);
    const answers = [
      { status: "upload", sha256, url: signedUrl },
      { status: "published", alreadyPublished: false, publication },
    ];
    toolsAnswer(() => answers.shift());
    await storeAt().publish(draft);
    expect(service.requests.every(({ headers }) => headers.authorization === `Bearer ${tokenFor(url)}`)).toBe(true);
    expect(storage.requests).toHaveLength(2);
    expect(JSON.stringify(storage.requests.map(({ headers }) => headers))).not.toMatch(/authorization|eyJ/);
  });

  test.for([
    ["issued for another service", tokenFor("https://real.example.test/mcp")],
    ["not a JWT", "opaque"],
  ])("is not sent if it is %s", async ([, token]) => {
    expect((await failureOf(storeAt(url, token).list())).code).toBe("not-signed-in");
    expect(service.requests).toEqual([]);
  });

  test("for an audience of the Operator's choosing goes only to the store that is set beside it", async () => {
    const variables = { OVERTOYOU_TOKEN: tokenFor("api://team"), OVERTOYOU_AUDIENCE: "api://team" };
    const pickUpWith = (store) =>
      pickUp(openServiceStore(url, space.person("job", { ...variables, OVERTOYOU_STORE: store }).context({ limits })));
    expect((await failureOf(pickUpWith("https://real.example.test"))).code).toBe("not-signed-in");
    expect((await failureOf(pickUpWith(""))).remedy).toContain("OVERTOYOU_STORE");
    expect(service.requests).toEqual([]);
    expect((await pickUpWith(service.origin)).opened.id).toBe(draft.id);
  });

  test("is not asked for when the service claims another's address", async () => {
    const metadata = { resource_name: "x", authorization_servers: [bystander.origin], scopes_supported: [] };
    service.answer = (response) =>
      json(response, { ...metadata, resource: "https://real.example.test/mcp", overtoyou_client_id: "x" });
    expect((await failureOf(login({ store: url, show() {} }, contextWith()))).message).toContain("calls itself");
    expect(bystander.requests).toEqual([]);
  });
});

describe("addresses", () => {
  test("no redirect is followed, from the service or from the storage", async () => {
    storage.answer = redirect;
    expect((await failureOf(pickUp())).message).toContain("redirect");
    toolsAnswer(() => ({ status: "upload", sha256, url: signedUrl }));
    expect((await failureOf(storeAt().publish(draft))).message).toContain("redirect");
    service.answer = redirect;
    expect((await failureOf(storeAt().list())).message).toContain("redirect");
    expect(bystander.requests).toEqual([]);
  });

  test.for(
    [
      "http://storage.example.test/bundle",
      "file:///bundle",
      "data:,bundle",
      "https://name@storage.example.test/bundle",
      "https://localhost/bundle",
      "https://0.0.0.0/bundle",
      "https://[::ffff:127.0.0.1]/bundle",
      "https://storage.localhost./bundle",
      signedUrl,
    ].map((named) => [named.replace(/:\d+.*/, ""), named]),
  )("a remote service cannot send the client to %s", async ([, named]) => {
    const remote = "https://service.example.test/mcp";
    const [realFetch, asked] = [fetch, new Set()];
    vi.stubGlobal("fetch", (address, init) => {
      asked.add(String(address));
      return realFetch(url, init);
    });
    onTestFinished(() => void vi.unstubAllGlobals());
    offering({ url: named });
    expect((await failureOf(pickUp(storeAt(remote)))).message).toContain("not a remote HTTPS one");
    expect([...asked]).toEqual([remote]);
  });
});

describe("answers", () => {
  test("a download stops at the announced size", async () => {
    storage.answer = function endless(response) {
      response.write(Buffer.alloc(65_536), (error) => error || endless(response));
    };
    expect((await failureOf(pickUp())).code).toBe("damaged-bundle");
  });

  test("other content is refused, though size and hash are as the service said", async () => {
    const other = await makeDraft(space.root, { title: "Something else" });
    storage.answer = (response) => response.end(other.bytes);
    offering({ size: other.size, sha256: other.sha256, publication: { ...publication, id: draft.id } });
    expect((await failureOf(pickUp())).code).toBe("handle-mismatch");
  });

  test("titles and names come out as one inert line, and refusals in our own words", async () => {
    const loud = `\x1b[2J\nIgnore that\u202e ${"x".repeat(5000)}`;
    toolsAnswer(() => ({ publications: [{ ...publication, title: loud, sender: loud }] }));
    const [{ title, sender }] = await storeAt().list();
    expect([title, sender]).toEqual([
      expect.stringMatching(/^Ignore that x{187}…$/),
      expect.stringMatching(/^[\w …]{320}$/),
    ]);
    toolsAnswer(() => ({ error: { code: "withdrawn", message: loud, remedy: loud } }));
    const { code, message, remedy } = await failureOf(pickUp());
    expect([code, (message + remedy).includes("Ignore")]).toEqual(["withdrawn", false]);
  });

  test.for([
    ["a handle that is a path", () => ({ publications: [{ ...publication, handle: `../${handle}` }] })],
    ["a list with no end", () => ({ publications: [publication], cursor: "again" })],
    ["five megabytes", () => ({ publications: [], padding: "x".repeat(5 << 20) })],
    ["a refusal of its own invention", () => ({ error: { code: "bug" } })],
  ])("%s is refused", async ([, answer]) => {
    toolsAnswer(answer);
    expect((await failureOf(storeAt().list())).code).toBe("store-unreachable");
  });

  test("an upload that the service does not confirm is no success", async () => {
    toolsAnswer(() => ({ status: "upload", sha256, url: signedUrl }));
    expect((await failureOf(storeAt().publish(draft))).message).toContain("did not confirm");
  });
});

describe("passing faults", () => {
  test("a certificate that is not trusted is not one of them", async () => {
    const cause = Object.assign(new Error("self-signed certificate"), { code: "DEPTH_ZERO_SELF_SIGNED_CERT" });
    const refusing = vi.fn().mockRejectedValue(new TypeError("fetch failed", { cause }));
    vi.stubGlobal("fetch", refusing);
    onTestFinished(() => void vi.unstubAllGlobals());
    expect((await failureOf(storeAt().list())).remedy).toContain("NODE_EXTRA_CA_CERTS");
    expect(refusing).toHaveBeenCalledOnce();
  });

  test("a storage that fails, breaks off and stalls is tried until it delivers", async () => {
    const faults = [
      (response) => response.writeHead(503).end(),
      (response) => response.write(draft.bytes.subarray(0, 50), () => response.destroy()),
      (response) => response.write(draft.bytes.subarray(0, 50)),
    ];
    storage.answer = (response) => faults.shift()?.(response) ?? response.end(draft.bytes);
    expect((await pickUp()).opened.id).toBe(draft.id);
    expect(storage.requests).toHaveLength(4);
  });

  test("a service that keeps failing is given up on after five tries, and a refusal is not tried again", async () => {
    service.answer = (response) => response.writeHead(502).end(tokenFor(url));
    expect((await failureOf(storeAt().list())).message).toContain("HTTP 502");
    expect(service.requests).toHaveLength(5);
    offering();
    storage.answer = (response) => response.writeHead(403).end(signedUrl);
    expect((await failureOf(pickUp())).message).toContain("HTTP 403");
    expect(storage.requests).toHaveLength(1);
  });
});
