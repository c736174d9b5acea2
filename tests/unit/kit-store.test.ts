import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { labelText } from "../../src/cli/kit/label.ts";
import { kitStore } from "../../src/cli/kit/locate.ts";
import { updateConfig } from "../../src/engine/settings.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

const ID = "ab".repeat(16);
const GOOGLE = "Library/CloudStorage/GoogleDrive-sam@example.test";

function setUp(root, path, home = "sam") {
  const box = sandbox();
  const context = box.person(home, { OVERTOYOU_STORE: undefined }).context();
  const kit = {
    format: 1,
    name: "acme",
    group: "us",
    hooks: true,
    store: { kind: "folder", root, path, id: ID },
    files: [],
  };
  box.write("kit/kit.json", JSON.stringify(kit));
  const engineFolder = box.folder("kit", "engine");
  const label = (folder, id = ID) => dirname(box.write(`${home}/${folder}/overtoyou-store.json`, labelText(id)));
  return { box, kit, context, label, find: (options) => kitStore(context, { engineFolder, ...options }) };
}

test.each([
  ["where the Operator has it", "dropbox", "Team/In", "Dropbox/Team/In"],
  ["shared without the folders above it", "dropbox", "Work/Team/In", "Dropbox/In"],
  ["under a translated My Drive", "google-drive", "Team/In", `${GOOGLE}/Meine Ablage/Team/In`],
  ["in the home folder", "home", "Shared/In", "Shared/In"],
  [
    "in a SharePoint library, which a Mac keeps elsewhere",
    "home",
    "Acme/Docs/In",
    "Library/CloudStorage/OneDrive-Libraries/Docs/In",
  ],
])("finds the store %s", async (_, root, path, here) => {
  const { label, find } = setUp(root, path);
  const folder = label(here);
  expect(await find()).toBe(folder);
});

test.each(["In", "Team/In", "Dropbox/Team/In", "Renamed"])(
  "finds it in Cowork at mnt/%s, and makes no key there",
  async (mount) => {
    const { context, label, find } = setUp("dropbox", "Team/In", "sessions/calm-otter");
    const folder = label(`mnt/${mount}`);
    expect(await find()).toBe(folder);
    expect(filesUnder(context.home)).toHaveLength(1);
  },
);

test("first use makes the Teammate's key and files it, but a dry run does not", async () => {
  const { context, label, find } = setUp("dropbox", "In");
  const folder = label("Dropbox/In");
  await find({ dryRun: true });
  expect([filesUnder(folder).length, existsSync(context.configFolder)]).toEqual([1, false]);
  await find();
  await find();
  expect([filesUnder(folder).length, existsSync(context.configFolder)]).toEqual([2, true]);
});

test("no other folder stands in: not one of the same name, the user's own store, a backup or the project", async () => {
  const { context, label, find } = setUp("dropbox", "Team/In");
  await expect(find()).rejects.toMatchObject({
    exitCode: 7,
    message: expect.stringMatching(/not found on this computer/),
  });
  label("Dropbox/Team/In", "cd".repeat(16));
  label("Dropbox/Backups/In");
  label("project/Team/In");
  await updateConfig({ store: label("own", "ef".repeat(16)) }, context);
  await expect(find()).rejects.toMatchObject({ exitCode: 7, message: expect.stringMatching(/it is another one/) });
});

test("two copies are refused, until the user's own settings say which is meant", async () => {
  const { context, label, find } = setUp("dropbox", "Work/Team/In");
  label("Dropbox/In");
  const meant = label("Dropbox/Team/In");
  await expect(find()).rejects.toThrow(/more than once/);
  await updateConfig({ store: meant }, context);
  expect(await find()).toBe(meant);
});

test("a kit.json in the project chooses nothing, and a damaged one beside the engine stops everything", async () => {
  const { box, kit, context, label, find } = setUp("home", "In");
  label("In");
  box.write("sam/project/kit.json", JSON.stringify(kit));
  expect(await kitStore(context, { engineFolder: join(context.cwd, "dist") })).toBeUndefined();
  box.write("kit/kit.json", "{");
  await expect(find()).rejects.toThrow(/does not describe a Kit/);
});
