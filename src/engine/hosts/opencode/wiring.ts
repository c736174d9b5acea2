import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../context.ts";
import { server, settingsPart } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";

const configFolder = ({ env, home }: Context) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
const pluginFile = (context: Context) => join(configFolder(context), "plugins", "overtoyou.js");

export default {
  label: "OpenCode",

  async parts({ entry }, context) {
    const plain = join(configFolder(context), "opencode.json");
    const file = !existsSync(plain) && existsSync(`${plain}c`) ? `${plain}c` : plain;
    return [settingsPart(file, "MCP server", [server("mcp", { type: "local", command: ["node", entry, "mcp"] })])];
  },

  templates: (context) => [{ path: pluginFile(context), holds: "hooks, as a plugin", template: "opencode/plugin.js" }],

  skillsFolder: (context) => join(configFolder(context), "skills"),

  // `opencode --pure` loads no plugins, and says so to its children.
  hookRuns: async (context) => !/^(1|true)$/i.test(context.env.OPENCODE_PURE ?? "") && existsSync(pluginFile(context)),

  nextSteps: () => ["Start a new OpenCode session."],
} satisfies Wiring;
