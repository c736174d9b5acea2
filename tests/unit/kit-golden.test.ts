// What an Operator committed under the first format must open, and update, in every later release.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readKit } from "../../src/cli/kit/description.ts";
import { prepareEmit } from "../../src/cli/kit/emit.ts";
import { kitStore } from "../../src/cli/kit/locate.ts";
import { smallPackage } from "../support/package.ts";
import { fixture, sandbox } from "../support/sandbox.ts";

const golden = (...path) => fixture("golden", "kit", ...path);

test.each([
  ["acme", (folder) => folder],
  ["acme-service", () => "https://handoffs.example.test/mcp"],
])("the Kit %s finds its store, and its Plan emits the same store again", async (name, storeOf) => {
  const box = sandbox();
  const context = box.person("olga").context();
  const repository = box.folder("repo");
  const folder = box.folder("olga/Dropbox/Team/Hand-offs");
  cpSync(golden("repository"), repository, { recursive: true });
  cpSync(golden("store"), folder, { recursive: true });
  const kit = join(repository, "plugins", name);
  expect(await kitStore(context, { engineFolder: join(kit, "engine"), dryRun: true })).toBe(storeOf(folder));

  await (await prepareEmit({ repository, name, source: smallPackage(box) }, context)).apply();
  const { group, hooks, store } = JSON.parse(readFileSync(golden("repository", "plugins", name, "kit.json"), "utf8"));
  expect(await readKit(kit)).toMatchObject({ name, group, hooks, store });
});
