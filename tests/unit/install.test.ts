import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import * as toml from "smol-toml";
import { describe, expect, test } from "vitest";
import * as yaml from "yaml";
import { applyChanges, change } from "../../src/engine/wiring/changes.ts";
import { planRewiring } from "../../src/engine/wiring/install.ts";
import { nodeCommand } from "../../src/engine/wiring/installation.ts";
import { hookInstalled } from "../../src/engine/wiring/installed.ts";
import { parseTarget, TARGETS } from "../../src/engine/wiring/targets.ts";
import { smallPackage, snapshot } from "../support/package.ts";
import { filesUnder, REPOSITORY, sandbox } from "../support/sandbox.ts";

const POSIX = process.platform !== "win32";

function setUp(variables) {
  const box = sandbox();
  const ada = box.person("ada", variables);
  const context = ada.context({ platform: "linux" });
  const source = smallPackage(box);
  const run = (step) => async (target) => {
    const rewiring = await planRewiring({ step, target, source }, context);
    await rewiring.apply();
    return rewiring;
  };
  return {
    box,
    ada,
    context,
    copy: join(context.stateFolder, "installed"),
    install: run("install"),
    uninstall: run("uninstall"),
    write: (path, content) => box.write(`ada/${path}`, content),
    read: (path) => readFileSync(join(ada.home, path), "utf8"),
  };
}

const THEIR_HOOK = '{ "hooks": [{ "type": "command", "command": "say done" }] }';
const json = (entry) => `\ufeff{\r\n\t// mine\r\n\t${entry} // and this\r\n}\r\n`;
const THEIR_FILES = {
  claude: { ".claude/settings.json": json('"enabledPlugins": { "theirs@market": true }') },
  "claude-desktop": { ".config/Claude/claude_desktop_config.json": json('"mcpServers": { "theirs": {} }') },
  codex: {
    ".codex/hooks.json": json(`"hooks": { "Stop": [${THEIR_HOOK}] }`),
    ".codex/config.toml": '# mine\r\nmodel = "m" # why\r\n\r\n[mcp_servers.theirs]\r\ncommand = "x"\r\n',
  },
  gemini: { ".gemini/settings.json": json(`"hooks": { "SessionStart": [${THEIR_HOOK}] }`) },
  opencode: { ".config/opencode/opencode.jsonc": json('"mcp": { "theirs": { "type": "local" } },') },
  copilot: { ".copilot/mcp-config.json": json('"mcpServers": { "theirs": {} }') },
  cursor: { ".cursor/hooks.json": json('"version": 1, "hooks": { "stop": [{ "command": "say done" }] }') },
};

test.each(TARGETS)(
  "%s: installs once, beside the user's settings, and uninstalls to the same bytes",
  async (target) => {
    const { ada, install, uninstall, write, read } = setUp();
    for (const [path, content] of Object.entries(THEIR_FILES[target])) write(path, content);
    const before = snapshot(ada.home);

    await install(target);
    for (const path of Object.keys(THEIR_FILES[target])) {
      expect(read(path)).toMatch(/mine[\s\S]*overtoyou/);
      expect(read(path)).not.toMatch(/[^\r]\n/);
    }
    const again = await install(target);
    expect([...again.changes, ...again.copy.changes]).toEqual([]);

    await uninstall(target);
    expect(snapshot(ada.home)).toEqual(before);
    expect((await uninstall(target)).changes).toEqual([]);
  },
);

test("the copy that hosts run stays until the last of them is uninstalled, and nothing stays after", async () => {
  const { ada, copy, install, uninstall } = setUp();
  for (const target of TARGETS) await install(target);
  const uploaded = Object.keys(unzipSync(readFileSync(join(copy, "overtoyou-plugin.zip"))));
  expect(uploaded).toEqual(expect.arrayContaining([".claude-plugin/plugin.json", "skills/hand-off/SKILL.md"]));

  for (const target of TARGETS) {
    expect(existsSync(join(copy, "plugin/dist/overtoyou.mjs"))).toBe(true);
    await uninstall(target);
  }
  expect(filesUnder(ada.home)).toEqual([]);
});

test("an upgrade replaces the copy and leaves no old chunk", async () => {
  const { box, copy, install } = setUp();
  await install("codex");
  rmSync(join(box.root, "package/dist/chunk-1.mjs"));
  box.write("package/dist/chunk-2.mjs", "new");
  await install("codex");
  expect(Object.keys(snapshot(join(copy, "plugin/dist")))).toEqual([
    "chunk-2.mjs",
    "overtoyou.mjs",
    join("service", "server.mjs"),
  ]);
});

test("skills have front matter that parses, and a user's skill of the same name is kept", async () => {
  const { ada, copy, install, uninstall, write, read } = setUp();
  const theirs = write(".gemini/skills/checkpoint/SKILL.md", "mine");
  expect((await install("gemini")).kept).toEqual([theirs]);

  const skills = filesUnder(ada.home).filter((file) => file.endsWith("SKILL.md") && file !== theirs);
  expect(skills.filter((file) => file.startsWith(copy))).toHaveLength(8);
  for (const file of skills) {
    const text = readFileSync(file, "utf8");
    const { name, description, ...rest } = yaml.parse(text.split("---\n")[1]);
    expect(file).toContain(join(name, "SKILL.md"));
    expect(description).toMatch(/Use when/);
    expect(rest).toEqual({ metadata: { "written-by": "overtoyou" } });
    expect(text).not.toContain("{{");
  }
  await uninstall("gemini");
  expect(read(".gemini/skills/checkpoint/SKILL.md")).toBe("mine");
});

test("what the user added to our entries survives installing again", async () => {
  const { install, uninstall, write, read } = setUp();
  await install("gemini");
  const settings = JSON.parse(read(".gemini/settings.json"));
  const theirs = { type: "command", command: "say done" };
  settings.mcpServers.overtoyou.env = { A: "1" };
  settings.hooks.AfterAgent[0].hooks.push(theirs);
  write(".gemini/settings.json", JSON.stringify(settings));

  expect((await install("gemini")).changes).toEqual([]);
  await uninstall("gemini");
  expect(JSON.parse(read(".gemini/settings.json"))).toEqual({ hooks: { AfterAgent: [{ hooks: [theirs] }] } });
});

test("wiring that names an earlier place is brought up to date, not added again", async () => {
  const { copy, install, write, read } = setUp();
  await install("codex");
  await install("copilot");
  const files = [".codex/hooks.json", ".codex/config.toml", ".copilot/hooks/overtoyou.json"];
  const current = files.map(read);
  for (const file of files) write(file, read(file).replaceAll(copy, "/old/installed"));
  await install("codex");
  await install("copilot");
  expect(files.map(read)).toEqual(current);
});

test("Codex's tables after ours, and comments among them, stay when ours goes", async () => {
  const { install, uninstall, write, read } = setUp();
  await install("codex");
  const later = '\n# trusted\n[projects."/a"]\ntrust_level = "trusted"\n';
  write(".codex/config.toml", `${read(".codex/config.toml")}\n[mcp_servers.overtoyou.env]\nA = "1"\n${later}`);
  expect(toml.parse(read(".codex/config.toml")).mcp_servers.overtoyou.command).toBe("node");
  await uninstall("codex");
  expect(read(".codex/config.toml")).toBe(later);
});

test.each([
  ["gemini", ".gemini/settings.json", '{\n"a": 1\n"b": 2 }', /not valid JSON at line 3/],
  ["gemini", ".gemini/settings.json", "[]", /does not hold a JSON object/],
  ["gemini", ".gemini/settings.json", '{ "hooks": [] }', /"hooks" that is not an object/],
  ["gemini", ".gemini/settings.json", '{ "hooks": { "AfterAgent": 1 } }', /not a list/],
  ["gemini", ".gemini/settings.json", '{ "hooks": {}, "hooks": {} }', /"hooks" twice/],
  ["claude", ".claude/settings.json", Buffer.from('{ "a": "é" }', "latin1"), /UTF-8/],
  ["codex", ".codex/config.toml", "a = 1\nb = ", /not valid TOML at line 2/],
  ["codex", ".codex/config.toml", 'mcp_servers = { a = { command = "x" } }', /cannot be edited/],
])("%s refuses %s holding %s, and changes nothing", async (target, path, content, message) => {
  const { ada, install, write } = setUp();
  write(path, content);
  const before = snapshot(ada.home);
  await expect(install(target)).rejects.toMatchObject({
    code: "bad-host-settings",
    message: expect.stringMatching(message),
  });
  expect(snapshot(ada.home)).toEqual(before);
});

test.runIf(POSIX)("a settings file that is a link stays one, and keeps its mode", async () => {
  const { box, install, uninstall } = setUp();
  const real = box.write("dotfiles/settings.json", "{}\n");
  const link = join(box.folder("ada", ".gemini"), "settings.json");
  chmodSync(real, 0o600);
  symlinkSync(real, link);

  await install("gemini");
  expect(readFileSync(real, "utf8")).toContain("hook --host gemini");
  await uninstall("gemini");
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  expect(readFileSync(real, "utf8")).toBe("{}\n");

  rmSync(real);
  await expect(install("gemini")).rejects.toThrow(/link to a file that is not there/);
});

test("a write that fails undoes those before it", async () => {
  const box = sandbox();
  const [kept, gone] = [box.write("a/kept", "old"), box.write("a/gone", "old")];
  const before = snapshot(box.root);
  const changes = [
    ...change(kept, Buffer.from("old"), "new"),
    ...change(gone, Buffer.from("old"), undefined),
    ...change(join(box.root, "b/c/new"), undefined, "new"),
    ...change(join(kept, "under-a-file"), undefined, "new"),
  ];
  await expect(applyChanges(changes)).rejects.toThrow();
  expect(snapshot(box.root)).toEqual(before);
  expect(existsSync(join(box.root, "b"))).toBe(false);
});

test("settings that their host rewrote while we waited for approval are not overwritten", async () => {
  const { box, context, write, read } = setUp();
  const rewiring = await planRewiring({ step: "install", target: "claude", source: smallPackage(box) }, context);
  write(".claude/settings.json", '{ "theme": "dark" }');
  await expect(rewiring.apply()).rejects.toThrow(/changed by something else/);
  expect(read(".claude/settings.json")).toBe('{ "theme": "dark" }');
});

describe("whether our hook will run", () => {
  const off = (patch) => (text) => JSON.stringify({ ...JSON.parse(text || "{}"), ...patch });
  test.each([
    ["claude", ".claude/settings.json", off({ disableAllHooks: true })],
    ["claude", "project/.claude/settings.local.json", off({ enabledPlugins: { "overtoyou@overtoyou": false } })],
    ["gemini", ".gemini/settings.json", off({ hooksConfig: { enabled: false } })],
    ["copilot", ".copilot/settings.json", off({ disableAllHooks: true })],
    ["cursor", ".cursor/hooks.json", () => "{ broken"],
  ])("%s: only once installed, and not after a change to %s", async (host, path, disable) => {
    const { ada, context, install, write, read } = setUp();
    expect(await hookInstalled(host, context)).toBe(false);
    await install(host);
    expect(await hookInstalled(host, context)).toBe(true);
    write(path, disable(existsSync(join(ada.home, path)) ? read(path) : ""));
    expect(await hookInstalled(host, context)).toBe(false);
  });

  test("codex: only once the user has trusted it", async () => {
    const { ada, context, install, write, read } = setUp();
    await install("codex");
    expect(await hookInstalled("codex", context)).toBe(false);
    const state = { [`${join(ada.home, ".codex", "hooks.json")}:session_start:0:0`]: { trusted_hash: "sha256:0" } };
    write(".codex/config.toml", read(".codex/config.toml") + toml.stringify({ hooks: { state } }));
    expect(await hookInstalled("codex", context)).toBe(true);
  });
});

test("a host's name is taken as people type it", () => {
  expect(["Claude Code", "gemini-cli", " CODEX ", "claude_desktop"].map(parseTarget)).toEqual([
    "claude",
    "gemini",
    "codex",
    "claude-desktop",
  ]);
  expect(() => parseTarget("emacs")).toThrow(/no host called/);
});

test("a Windows command has the one form that Git Bash, cmd and PowerShell share", () => {
  expect(nodeCommand("C:\\Users\\Ada O'Neil\\o.mjs", "win32")).toBe(`node "C:/Users/Ada O'Neil/o.mjs"`);
  expect(() => nodeCommand("C:\\Users\\100%\\o.mjs", "win32")).toThrow(/No command/);
});

test.runIf(POSIX).each(["my state", `it's "ours" \`id\` $(id)`])(
  "the command that we wrote runs from %s, after the package that wrote it is gone",
  async (name) => {
    const box = sandbox();
    const ada = box.person("ada", { XDG_STATE_HOME: join(box.root, name) });
    const cache = box.folder("npx-cache");
    for (const part of ["dist", "templates"]) cpSync(join(REPOSITORY, part), join(cache, part), { recursive: true });
    const entry = join(cache, "dist", "overtoyou.mjs");

    expect((await ada.json(["install", "cursor", "--dry-run"], { entry })).changes).toHaveLength(8);
    expect(filesUnder(ada.home)).toEqual([]);
    await ada.run(["install", "cursor"], { entry });
    rmSync(cache, { recursive: true });

    const { command } = JSON.parse(readFileSync(join(ada.home, ".cursor/hooks.json"), "utf8")).hooks.stop[0];
    const printed = execFileSync("sh", ["-c", command.replace(/hook .*/, "--version")], { env: ada.env });
    expect(String(printed)).toMatch(/^\d+\.\d+/);
  },
);
