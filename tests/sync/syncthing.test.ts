import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken } from "../support/credentials.ts";
import { filesUnder, sandbox, textUnder } from "../support/sandbox.ts";
import { eventually, syncBetween } from "./syncthing.ts";

async function scene() {
  const space = sandbox();
  const [alice, bob] = [space.person("alice"), space.person("bob")];
  const link = await syncBetween(alice, bob);
  const session = new ClaudeSession(alice.project)
    .user("Fix the retry loop.")
    .shell("printenv GITHUB_TOKEN", fakeToken("sync"))
    .say("It now backs off.")
    .save(join(space.root, "session.jsonl"));
  const handOff = (who, ...flags) => who.json(["hand-off", "--session", session, ...flags]);
  const pickUp = (who, { handle }, ...flags) => who.json(["pick-up", handle, ...flags]);
  const folderOf = (who, { handle }) => join(who.env.OVERTOYOU_STORE, handle);
  return { alice, bob, link, handOff, pickUp, folderOf };
}

test("the marker arrives first: pick-up says so, --wait then opens it, and a withdrawal follows it", async () => {
  const { alice, bob, link, handOff, pickUp, folderOf } = await scene();
  const picture = Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    createHash("shake256", { outputLength: 12e6 }).digest(),
  ]);
  writeFileSync(join(alice.project, "trace.png"), picture);
  await link.disconnect();
  const sent = await handOff(alice, "--artifact", "trace.png");
  expect((await pickUp(bob, sent)).error.code).toBe("handle-not-found");

  await link.throttle(800);
  await link.reconnect();
  await eventually(() => expect(existsSync(join(folderOf(bob, sent), "publication.json"))).toBe(true));
  expect(await pickUp(bob, sent)).toMatchObject({ status: 6, error: { message: expect.stringContaining("0 B of") } });
  expect((await bob.json(["list"])).publications).toMatchObject([{ handle: sent.handle, state: "arriving" }]);

  await link.throttle(0);
  const received = await pickUp(bob, sent, "--wait", "90");
  expect(received).toMatchObject({ status: 0, id: sent.id });
  expect(readFileSync(join(received.path, "artifacts", "trace.png")).equals(picture)).toBe(true);
  expect(textUnder(received.path).includes(fakeToken("sync"))).toBe(false);

  await alice.json(["withdraw", sent.handle]);
  await eventually(() => expect(readdirSync(folderOf(bob, sent))).toEqual(["withdrawn.json"]));
  expect(await pickUp(bob, sent)).toMatchObject({ status: 8, error: { code: "withdrawn" } });
});

test("two people who hand the same content off while apart both pick it up after the conflict", async () => {
  const { alice, bob, link, handOff, pickUp, folderOf } = await scene();
  await link.disconnect();
  const sent = await handOff(alice);
  expect((await handOff(bob)).handle).toBe(sent.handle);
  await link.reconnect();
  for (const who of [alice, bob]) {
    await eventually(() => expect(readdirSync(folderOf(who, sent)).join()).toContain("publication.sync-conflict-"));
    expect(await pickUp(who, sent, "--wait", "30")).toMatchObject({ status: 0, id: sent.id });
    expect((await who.json(["list"])).publications).toMatchObject([{ handle: sent.handle, state: "ready" }]);
  }
});

test("a key travels one way and a private hand-off the other", async () => {
  const { alice, bob, handOff, pickUp } = await scene();
  expect((await bob.json(["init", "--store", bob.env.OVERTOYOU_STORE, "--name", "bob"])).status).toBe(0);
  await eventually(() => expect(filesUnder(alice.env.OVERTOYOU_STORE).join()).toMatch(/keys\/bob-\w+\.json(?:,|$)/));
  const sent = await handOff(alice, "--to", "bob");
  expect((await pickUp(bob, sent, "--wait", "90")).digest).toContain("Fix the retry loop.");
  expect(textUnder(bob.env.OVERTOYOU_STORE)).not.toContain("retry");
});
