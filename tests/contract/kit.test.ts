import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emitKit } from "../support/kits.ts";
import { snapshot } from "../support/package.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";

function setUp() {
  const box = sandbox();
  const olga = box.person("olga", { OVERTOYOU_STORE: undefined });
  const repository = box.folder("repo");
  const kit = (...args) => olga.json(["kit", ...args, "--repo", repository]);
  return { box, olga, repository, kit, store: box.folder("olga", "Dropbox", "Hand-offs") };
}

const standings = ({ claims }) => Object.fromEntries(claims.map(({ claim, standing }) => [claim, standing]));

test("a pipe is asked nothing: without --yes, or with --dry-run, emit writes nothing", async () => {
  const { box, kit, store } = setUp();
  await kit("plan", "--name", "acme", "--store", store);
  const before = snapshot(box.root);
  expect(await kit("emit")).toMatchObject({ status: 2, error: { code: "needs-approval" } });
  expect((await kit("emit", "--dry-run", "--yes")).changes).toContainEqual({
    action: "create",
    path: join(store, "overtoyou-store.json"),
  });
  expect(snapshot(box.root)).toEqual(before);
});

test("a folder Kit passes its contract test away from node_modules, and verify leaves the store as it was", async () => {
  const { box, olga, repository, kit, store } = setUp();
  const folder = await emitKit(olga, repository, ["--store", store]);
  const shipped = textUnder(folder);
  expect([box.root, "#region src/service/"].filter((text) => shipped.includes(text))).toEqual([]);
  const before = snapshot(store);

  const verified = await kit("verify");
  expect(verified.claims.filter(({ standing }) => standing === "failed")).toEqual([]);
  expect(standings(verified)).toMatchObject({
    "One person hands off, and another picks it up without the credential in it": "stand-in",
    "A hand-off goes through the real store, opens for someone else, and is cleaned up": "proven",
    "The folder syncs to each Teammate": "not-proven",
  });
  expect(snapshot(store)).toEqual(before);
});

test("verify names what is broken", async () => {
  const { olga, repository, kit, store } = setUp();
  const folder = await emitKit(olga, repository, ["--store", store]);
  const plan = join(repository, "continuity-plan.acme-handoff.md");
  writeFileSync(plan, readFileSync(plan, "utf8").replace("hooks: true", "hooks: false"));
  writeFileSync(join(folder, "engine", "overtoyou.mjs"), "");
  for (const gone of [store, join(folder, "skills", "pick-up"), join(repository, ".claude-plugin")])
    rmSync(gone, { recursive: true });

  const verified = await kit("verify");
  expect(verified).toMatchObject({ status: 2, error: { code: "check-failed" } });
  expect(new Set(Object.values(standings(verified)))).toEqual(new Set(["failed", "not-proven"]));
  expect(verified.claims).toContainEqual(expect.objectContaining({ detail: "skills/pick-up/SKILL.md is missing." }));
});
