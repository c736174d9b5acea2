// The everyday commands with `--store URL`, each a process of its own.
import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { makeHandle, withoutSlug } from "../../src/engine/store/handle.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken } from "../support/credentials.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";
import { addressOf, startRig } from "./harness.ts";
import { listen } from "./rig/processes.ts";

const rig = await startRig();
afterAll(rig.stop);

const SECRET = fakeToken("service commands");

/** Three people whom the service has not seen before, and a session of the first one's. */
async function team() {
  const space = sandbox();
  const run = randomUUID().slice(0, 8);
  async function teammate(name) {
    const token = await rig.token(`${name}-${run}`);
    const person = space.person(name, { OVERTOYOU_STORE: undefined, OVERTOYOU_TOKEN: token });
    const does = (args, options) => person.json([...args, "--store", rig.url], options);
    return { ...person, token, address: addressOf(`${name}-${run}`), does };
  }
  const [ana, ben, cy] = await Promise.all(["ana", "ben", "cy"].map(teammate));
  new ClaudeSession(ana.project)
    .user("Fix the retry loop")
    .shell("cat .env", `GITHUB_TOKEN=${SECRET}`)
    .say("The backoff now doubles.")
    .install(ana.home);
  return { space, ana, ben, cy };
}

const failureOf = ({ status, error }) => [status, error?.code];

test("a reader lists, picks up, searches and views a hand-off, and a stranger can do none of it", async () => {
  const { space, ana, ben, cy } = await team();
  const artifact = randomBytes(3 << 20)
    .toString("hex")
    .replace(/.{6}/g, "$& ");
  const flags = ["--to", ben.address.toUpperCase(), "--artifact", space.write("ana/project/data.txt", artifact)];
  const { handle, id, ...sent } = await ana.does(["hand-off", ...flags]);
  expect(sent).toMatchObject({ status: 0, path: rig.url, alreadyPublished: false });
  expect(sent.access).toEqual({ kind: "reader-list", readers: [{ name: ben.address }] });
  expect(await ana.does(["hand-off", ...flags])).toMatchObject({ handle, alreadyPublished: true });

  expect((await ben.does(["list"])).publications).toMatchObject([{ handle, sender: ana.address, state: "ready" }]);
  const received = await ben.does(["pick-up", sent.line]);
  expect(received).toMatchObject({ status: 0, id, sender: ana.address, senderVerified: true });
  expect(readFileSync(join(received.path, "artifacts", "data.txt"), "utf8") === artifact).toBe(true);
  expect(textUnder(ben.home).includes(SECRET)).toBe(false);
  expect(JSON.stringify((await ben.does(["search", handle, "backoff"])).passages)).toContain("now doubles");
  expect(readFileSync((await ben.does(["view", handle])).path, "utf8")).toContain("The backoff now doubles.");

  expect((await cy.does(["list"])).publications).toEqual([]);
  for (const args of [
    ["pick-up", handle],
    ["search", handle, "backoff"],
    ["view", handle],
    ["withdraw", handle],
  ]) {
    expect(failureOf(await cy.does(args)), args[0]).toEqual([8, "handle-not-found"]);
  }
});

test("only the sender shares and withdraws, and each takes effect at once", async () => {
  const { ana, ben, cy } = await team();
  const { handle } = await ana.does(["hand-off"]);
  expect((await ben.does(["pick-up", handle])).status).toBe(8);
  const shared = await ana.does(["share", handle, "--to", `Ben <${ben.address}>, ${cy.address}`]);
  expect(shared.readers).toEqual([ben.address, cy.address]);
  expect((await ben.does(["pick-up", handle])).status).toBe(0);

  expect((await ben.does(["share", handle, "--remove", cy.address])).status).toBe(8);
  expect((await ben.does(["withdraw", handle])).status).toBe(8);
  expect((await ana.does(["share", handle, "--remove", ben.address])).readers).toEqual([cy.address]);
  expect(failureOf(await ben.does(["pick-up", handle]))).toEqual([8, "handle-not-found"]);

  expect(await ana.does(["withdraw", handle])).toMatchObject({ status: 0, state: "withdrawn" });
  expect(failureOf(await cy.does(["pick-up", handle]))).toEqual([8, "withdrawn"]);
});

test("an expired hand-off is refused as such, before and after it is pruned", async () => {
  const { ana, ben } = await team();
  const { handle, expires } = await ana.does(["hand-off", "--to", ben.address, "--expires", "1s"]);
  await pause(Math.max(0, Date.parse(expires) - Date.now()) + 50);
  expect(failureOf(await ben.does(["pick-up", handle]))).toEqual([8, "expired"]);
  expect(JSON.stringify(await ana.does(["prune"]))).toContain(handle);
  expect(failureOf(await ben.does(["pick-up", handle]))).toEqual([8, "expired"]);
});

test("unreachable, unknown, and known but emptied are told apart", async () => {
  const { ana } = await team();
  const { handle } = await ana.does(["hand-off"]);
  for await (const { key } of rig.bucket.list("bundles/")) {
    if (key.includes(withoutSlug(handle))) await rig.storage.request(key, { method: "DELETE" });
  }
  const dead = await listen(createServer((socket) => socket.resetAndDestroy()));
  onTestFinished(dead.stop);
  const elsewhere = `${dead.origin}/mcp`;
  const env = { OVERTOYOU_TOKEN: await rig.token("ana", { audience: elsewhere }) };
  const results = await Promise.all([
    ana.json(["pick-up", handle, "--store", elsewhere], { env }),
    ana.does(["pick-up", makeHandle("Nothing", "ab".repeat(32))]),
    ana.does(["pick-up", handle]),
  ]);
  expect(results.map(failureOf)).toEqual([
    [7, "store-unreachable"],
    [8, "handle-not-found"],
    [8, "emptied"],
  ]);
});

test("a dry run, a reader who is no address and a missing token each publish nothing", async () => {
  const { ana, ben } = await team();
  expect((await ana.does(["hand-off", "--dry-run", "--to", ben.address])).status).toBe(0);
  expect(failureOf(await ana.does(["hand-off", "--to", "ben"]))).toEqual([2, "unknown-reader"]);
  expect(failureOf(await ana.does(["hand-off"], { env: { OVERTOYOU_TOKEN: "" } }))).toEqual([7, "not-signed-in"]);
  expect((await ana.does(["list"])).publications).toEqual([]);
});

test("doctor proves a round trip and leaves nothing behind", async () => {
  const { ana } = await team();
  const { status, checks } = await ana.does(["doctor"]);
  expect(status).toBe(0);
  expect(checks).toContainEqual({ name: "sign-in", status: "ok", message: expect.stringContaining(ana.address) });
  expect(checks).toContainEqual(expect.objectContaining({ name: "round trip", status: "ok" }));
  expect((await ana.does(["list"])).publications).toEqual([]);
});

test("an agent whose host holds the token hands off and picks up, and the command needs none", async () => {
  const { ana, ben } = await team();
  const env = { OVERTOYOU_TOKEN: "" };
  const call = async (person, tool, input) => JSON.stringify(await rig.callTool(person.token, tool, input));
  const { id, next } = await ana.does(["hand-off", "--connector", "--to", ben.address], { env });
  const uploaded = await ana.does(["connector", "upload"], { env, input: await call(ana, next.tool, next.arguments) });
  const { handle } = JSON.parse(await call(ana, uploaded.next.tool, uploaded.next.arguments)).publication;

  const input = await call(ben, "overtoyou_fetch", { handle });
  const { path } = await ben.does(["connector", "download", handle], { env, input });
  for (const target of [path, handle]) {
    expect(await ben.does(["pick-up", target], { env })).toMatchObject({ status: 0, id, handle, senderVerified: true });
  }
});
