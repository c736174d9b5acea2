import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeDraft } from "../support/bundles.ts";
import { machine } from "../support/folder-store.ts";
import { hostileCases } from "../support/hostile-bundles.ts";
import { sandbox } from "../support/sandbox.ts";

const DAY = 86_400_000;

async function scene() {
  const space = sandbox();
  const publish = async (daysAgo, fields) => {
    const { store } = await machine(space, "alice", { now: () => new Date(Date.now() - daysAgo * DAY) });
    return (await store.publish(await makeDraft(space.root, fields))).publication;
  };
  const old = await publish(3, { title: "Old work", expires: new Date(Date.now() - DAY) });
  const recent = await publish(1, { title: "Recent work", expires: new Date(Date.now() + 2 * DAY) });
  return { space, bob: space.person("bob"), old, recent };
}

test("list shows sender, age, state and title, newest first, and a marker's text stays text", async () => {
  const { bob, old, recent } = await scene();
  const marker = join(old.path, "publication.json");
  writeFileSync(marker, JSON.stringify({ ...JSON.parse(readFileSync(marker)), title: "Old\x1b[2J\nwork\u202e" }));
  expect((await bob.run(["list"])).stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["HANDLE", "FROM", "WHEN", "STATE", "TITLE"],
    [recent.handle, "alice", "1 day ago", "ready, expires in 2 days", "Recent work"],
    [old.handle, "alice", "3 days ago", "expired", "Old work"],
    [""],
  ]);
});

test("withdraw says what remains, and pick-up then says who withdrew it", async () => {
  const { bob, recent } = await scene();
  const { stdout } = await bob.run(["withdraw", "pick-up", recent.handle]);
  expect(stdout).toContain("Copies that were already synced or picked up remain");
  expect(await bob.json(["pick-up", recent.handle])).toMatchObject({
    status: 8,
    error: { code: "withdrawn", message: expect.stringContaining("withdrawn by bob") },
  });
});

test("prune removes what has expired, and its dry run nothing", async () => {
  const { bob, old, recent } = await scene();
  expect((await bob.run(["prune", "--dry-run"])).stdout).toMatch(
    /^Would remove 1 publication .*\n.* expired 1 day ago\n$/,
  );
  expect(existsSync(old.path)).toBe(true);
  expect((await bob.json(["prune"])).removed).toMatchObject([{ handle: old.handle }]);
  expect([existsSync(old.path), existsSync(recent.path)]).toEqual([false, true]);
});

test.each(["a manifest of two million empty objects", "a bomb in place of a small file"])(
  "%s is refused under a cap on memory and time",
  async (name) => {
    const space = sandbox();
    const { make, code } = hostileCases.find((each) => each.name === name);
    const capped = { env: { NODE_OPTIONS: "--max-old-space-size=48" }, timeout: 20_000 };
    const { error } = await space.person("bob").json(["pick-up", space.write("bad.tar.gz", make())], capped);
    expect(error.code).toBe(code);
  },
);
