import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hookInstalled } from "../../src/engine/wiring/installed.ts";
import { sandbox } from "../support/sandbox.ts";
import { REAL_HOSTS, userOf } from "./rig/index.ts";

const SKILL_DESCRIPTIONS = [
  "Hand this conversation to another person",
  "Open work that another person handed over",
  "Save where this conversation stands",
  "Carry on from the user",
  "Show the user",
];

test.each(REAL_HOSTS)(
  "%s offers the model our skills and tools after install, and none after uninstall",
  async (host) => {
    const box = sandbox();
    const ada = await userOf(host, box, "ada", { XDG_STATE_HOME: box.folder("my state"), ENABLE_TOOL_SEARCH: "false" });
    expect((await ada.json(["install", host])).ok).toBe(true);
    await ada.say("Hello");
    for (const description of SKILL_DESCRIPTIONS) expect(ada.model.last.text).toContain(description);
    const listed = host === "codex" ? (await ada.client(["mcp", "list"])).stdout : ada.model.last.tools.join();
    expect(listed).toMatch(host === "codex" ? /overtoyou/ : /overtoyou.*hand_off/);

    expect((await ada.json(["uninstall", host])).ok).toBe(true);
    await ada.say("Hello again");
    expect(ada.model.last.text).not.toContain(SKILL_DESCRIPTIONS[0]);
    expect(ada.model.last.tools.join()).not.toContain("hand_off");
  },
);

test("Claude Code validates our marketplace and plugin", async () => {
  const ada = await userOf("claude", sandbox(), "ada");
  await ada.run(["install", "claude"]);
  const marketplace = join(ada.context().stateFolder, "installed");
  for (const folder of [marketplace, join(marketplace, "plugin")]) {
    expect((await ada.client(["plugin", "validate", "--strict", folder])).stdout).toContain("Validation passed");
  }
});

test("Codex's hooks count as installed once they are trusted in its terminal", async () => {
  const ada = await userOf("codex", sandbox(), "ada");
  await ada.run(["install", "codex"]);
  expect(await hookInstalled("codex", ada.context())).toBe(false);

  const terminal = ada.terminal("codex --no-daemon");
  await terminal.shows(/trust all/i);
  await terminal.press("Down", "Enter");
  const config = () => readFileSync(join(ada.home, ".codex/config.toml"), "utf8");
  await expect.poll(config, { timeout: 60_000 }).toContain("trusted_hash");
  expect(await hookInstalled("codex", ada.context())).toBe(true);
});
