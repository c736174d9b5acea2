import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hookInstalled } from "../../src/engine/wiring/installed.ts";
import { sandbox } from "../support/sandbox.ts";
import { REAL_HOSTS, userOf } from "./rig/index.ts";

const SKILLS = {
  "hand-off": "Hand this conversation to another person",
  "pick-up": "Open work that another person handed over",
  checkpoint: "Save where this conversation stands",
  "checkpoint-resume": "resume my checkpoint",
  "checkpoint-list": "list my checkpoints",
};

test.each(REAL_HOSTS)(
  "%s offers the model our skills and tools after install, and none after uninstall",
  async (host) => {
    const box = sandbox();
    const ada = await userOf(host, box, "ada", { XDG_STATE_HOME: box.folder("my state") });
    // Codex names a skill's file and a server's namespace, and leaves the model to look inside.
    const signs =
      host === "codex"
        ? [...Object.keys(SKILLS).map((skill) => `/${skill}/SKILL.md`), "mcp__overtoyou"]
        : [...Object.values(SKILLS), "hand_off"];
    async function offered() {
      await ada.say("Hello");
      const { text, tools } = ada.model.last;
      return signs.filter((sign) => `${text} ${tools}`.includes(sign));
    }

    expect((await ada.json(["install", host])).ok).toBe(true);
    // On a busy machine a host may send its first request before its MCP servers have answered.
    await expect.poll(offered, { timeout: 300_000 }).toEqual(signs);
    expect((await ada.json(["uninstall", host])).ok).toBe(true);
    expect(await offered()).toEqual([]);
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
