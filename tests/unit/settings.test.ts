import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor } from "../../src/engine/operations/doctor.ts";
import { init } from "../../src/engine/operations/init.ts";
import { projectRoot } from "../../src/engine/project.ts";
import { configFile, loadSettings } from "../../src/engine/settings.ts";
import { findSyncFolders } from "../../src/engine/store/sync-folders.ts";
import { fakeToken } from "../support/credentials.ts";
import { fixture, sandbox } from "../support/sandbox.ts";

const CONFIG = "ada/.config/overtoyou/config.json";
const unset = (box) => box.person("ada", { OVERTOYOU_STORE: undefined, OVERTOYOU_NAME: undefined });

test("the store is the flag's, then the environment's, the Kit's, the config file's, and last the default", async () => {
  const box = sandbox();
  const ada = unset(box);
  const source = async (options, env) =>
    (await loadSettings(options, ada.context({ env: { ...ada.env, ...env } }))).store.source;
  const kitStore = async () => "/kit";
  box.write("ada/project/.config/overtoyou/config.json", '{"store":"/cloned"}');
  expect(await source({})).toBe("default");
  box.write(CONFIG, '{"store":"/config"}');
  expect(await source({})).toBe("config");
  expect(await source({ kitStore })).toBe("kit");
  expect(await source({ kitStore }, { OVERTOYOU_STORE: "/env" })).toBe("environment");
  expect(await source({ kitStore, store: "/flag" }, { OVERTOYOU_STORE: "/env" })).toBe("flag");
});

test.each([
  ["a byte-order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["nothing changed", (text) => text],
])("the golden config file opens with %s", async (_, save) => {
  const box = sandbox();
  const ada = unset(box);
  box.write(CONFIG, save(readFileSync(fixture("golden", "config.json"), "utf8")));
  expect(await loadSettings({}, ada.context())).toEqual({
    store: { value: join(ada.home, "Dropbox", "handoffs"), source: "config" },
    name: { value: "Ada", source: "config" },
    redaction: { patterns: [{ id: "badge", pattern: "BADGE-[0-9]{8}" }], values: ["the lantern cellar"] },
  });
});

test("a broken config file is named and not quoted", async () => {
  const box = sandbox();
  box.write(CONFIG, `{"redaction": {"values": [${fakeToken(1)}]}}`);
  const failure = await loadSettings({}, unset(box).context()).catch((error) => error);
  expect(failure.code).toBe("bad-settings");
  expect(failure.message).not.toContain(fakeToken(1).slice(0, 8));
});

test.each([
  ["a comment", '// ours\n"name": "Ada"', 3],
  ["a trailing comma", '"name": "Ada",', 4],
  ["a Windows path as it is pasted", '"store": "C:\\Users\\ada"', 3],
])("a config file with %s is refused with its line", async (_, body, line) => {
  const box = sandbox();
  box.write(CONFIG, `\n{\n${body}\n}`);
  await expect(loadSettings({}, unset(box).context())).rejects.toThrow(`not valid JSON at line ${line}.`);
});

test("a blank or null setting is unset", async () => {
  const box = sandbox();
  box.write(CONFIG, '{"store": " ", "name": null}');
  const settings = await loadSettings({}, unset(box).context());
  expect(settings).toMatchObject({ store: { source: "default" }, name: { source: "default" } });
});

test("doctor shows no credential that stands in a setting", async () => {
  const box = sandbox();
  const options = { store: join(box.root, fakeToken(1)), name: fakeToken(2) };
  const { settings } = await doctor(options, unset(box).context());
  expect(settings.store.value).toBe(join(box.root, "[redacted:github-token#1]"));
  expect(settings.name.value).toBe("[redacted:github-token#2]");
});

test("init keeps the other settings, and saves nothing when the store cannot be made", async () => {
  const box = sandbox();
  const context = unset(box).context();
  await expect(init({ store: join(box.root, "typo", "store") }, context)).rejects.toMatchObject({
    code: "store-unreachable",
  });
  expect(existsSync(configFile(context))).toBe(false);
  cpSync(fixture("golden", "config.json"), configFile(context));
  await init({ store: join(box.root, "new"), name: "Bea" }, context);
  expect(await loadSettings({}, context)).toMatchObject({
    name: { value: "Bea" },
    redaction: { values: ["the lantern cellar"] },
  });
});

test("each sync client's folders are found, once", async () => {
  const box = sandbox();
  const expected = [
    ["dropbox", box.folder("ada", "Dropbox")],
    ["onedrive", box.folder("work drive")],
    ["google-drive", box.folder("ada", "Library", "CloudStorage", "GoogleDrive-ada", "Meine Ablage")],
    ["icloud", box.folder("ada", "Library", "Mobile Documents", "com~apple~CloudDocs")],
    ["syncthing", box.folder("ada", "R&D")],
  ];
  box.write(
    "ada/.dropbox/info.json",
    JSON.stringify({ personal: { path: expected[0][1] }, business: { path: "/gone" } }, null, 2),
  );
  box.write(
    "ada/.local/state/syncthing/config.xml",
    '<folder id="a" label="" path="~/R&amp;D"/><folder id="" label="" path="~"/>',
  );
  const found = await findSyncFolders(box.person("ada", { OneDriveCommercial: expected[1][1] }).context());
  expect(found.map(({ client, root }) => [client, root])).toEqual(expected);
});

test("a relative XDG folder is ignored, so that nothing private lands in the project", () => {
  const ada = sandbox().person("ada", { XDG_STATE_HOME: "state", XDG_CONFIG_HOME: "." });
  expect(ada.context()).toMatchObject({
    stateFolder: join(ada.home, ".local", "state", "overtoyou"),
    configFolder: join(ada.home, ".config", "overtoyou"),
  });
});

test("a repository of dotfiles in the home folder is no other folder's project", async () => {
  const box = sandbox();
  const ada = box.person("ada");
  for (const folder of [".git", "shop/.git"]) box.folder("ada", folder);
  expect(await projectRoot(ada.project, ada)).toBe(ada.project);
  expect(await projectRoot(box.folder("ada", "shop", "src"), ada)).toBe(join(ada.home, "shop"));
});
