import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { HOOK_SECONDS, hookEntry, hookGroup, ourHandlers } from "../../wiring/hooks.ts";
import { peek, settingsPart } from "../../wiring/settings.ts";
import { readToml, tomlPart, valueAt } from "../../wiring/toml.ts";
import type { Wiring } from "../../wiring/wiring.ts";
import { codexHome } from "./folders.ts";

const { start, other } = HOOK_SECONDS;
/** Codex allows SessionEnd 3 seconds at most. */
const SECONDS = { SessionStart: start, Stop: other, PreCompact: other, SessionEnd: 3 };
/** Codex gives an MCP server only the variables that it is asked to. */
const VARIABLES = ["CODEX_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "OVERTOYOU_STORE", "OVERTOYOU_NAME"];

export default {
  label: "Codex",

  async parts({ command, entry }, context) {
    const hook = `${command} hook --host codex`;
    const hooks = Object.entries(SECONDS).map(([event, seconds]) => hookEntry(event, hook, hookGroup(hook, seconds)));
    const server = { command: "node", args: [entry, "mcp"], env_vars: VARIABLES };
    return [
      settingsPart(join(codexHome(context), "hooks.json"), "hooks", hooks),
      tomlPart(join(codexHome(context), "config.toml"), "MCP server", ["mcp_servers", "overtoyou"], server),
    ];
  },

  skillsFolder: (context) => join(codexHome(context), "skills"),

  async hookRuns(context) {
    const file = join(codexHome(context), "hooks.json");
    const config = await readFile(join(codexHome(context), "config.toml"), "utf8")
      .then(readToml)
      .catch(() => ({}));
    if (valueAt(config, ["features", "hooks"]) === false) return false;
    return ourHandlers(await peek(file), "SessionStart").some(({ path }) => {
      const state = ["hooks", "state", `${file}:session_start:${path[2]}:${path[4]}`];
      return valueAt(config, [...state, "trusted_hash"]) && valueAt(config, [...state, "enabled"]) !== false;
    });
  },

  nextSteps: () => ["Start `codex` in a terminal and trust the new hooks when it asks. It skips them until you do."],
} satisfies Wiring;
