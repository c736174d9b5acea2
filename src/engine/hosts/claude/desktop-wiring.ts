import { join } from "node:path";
import type { Context } from "../../context.ts";
import { nodeProgram, PLUGIN_ARCHIVE } from "../../wiring/installation.ts";
import { server, settingsPart } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";

function appFolder({ env, home, platform }: Context): string {
  if (platform === "darwin") return join(home, "Library", "Application Support", "Claude");
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "Claude");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "Claude");
}

export default {
  label: "Claude Desktop",

  parts: async ({ entry }, context) => [
    settingsPart(join(appFolder(context), "claude_desktop_config.json"), "MCP server", [
      server("mcpServers", { command: await nodeProgram(), args: [entry, "mcp"] }),
    ]),
  ],

  // The Code tab is Claude Code, and reads that host's settings.
  hookRuns: async () => false,

  nextSteps: ({ folder }) => [
    "Quit Claude Desktop and open it again.",
    `For the skills in Cowork, upload ${join(folder, PLUGIN_ARCHIVE)} under Customize, Plugins.`,
    "For the Code tab, run `overtoyou install claude`.",
  ],
} satisfies Wiring;
