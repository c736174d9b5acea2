import { join } from "node:path";
import type { Context } from "../../context.ts";
import type { Files } from "../../wiring/changes.ts";
import { nodeProgram } from "../../wiring/installation.ts";
import { server, settingsPart } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";

const PLUGIN_ARCHIVE = "overtoyou-plugin.zip";

function appFolder({ env, home, platform }: Context): string {
  if (platform === "darwin") return join(home, "Library", "Application Support", "Claude");
  if (platform === "win32") return join(env.APPDATA || join(home, "AppData", "Roaming"), "Claude");
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "Claude");
}

/** The plugin as the one file that Claude Desktop takes by upload. Its MCP server is in the app's settings instead. */
async function pluginArchive(installed: Files): Promise<Buffer> {
  const { zipSync } = await import("fflate");
  const members = [...installed]
    .filter(([name]) => name.startsWith("plugin/") && name !== "plugin/.mcp.json")
    .map(([name, content]) => [name.slice("plugin/".length), Buffer.from(content)]);
  // A fixed time, so that installing again changes nothing.
  return Buffer.from(zipSync(Object.fromEntries(members), { mtime: new Date(2000, 0), level: 3 }));
}

export default {
  label: "Claude Desktop",

  parts: async ({ entry }, context) => [
    settingsPart(join(appFolder(context), "claude_desktop_config.json"), "MCP server", [
      server("mcpServers", { command: await nodeProgram(), args: [entry, "mcp"] }),
    ]),
  ],

  extra: { name: PLUGIN_ARCHIVE, make: pluginArchive },

  // The Code tab is Claude Code, and reads that host's settings.
  hookRuns: async () => false,

  nextSteps: ({ folder }) => [
    "Quit Claude Desktop and open it again.",
    `For the skills in Cowork, upload ${join(folder, PLUGIN_ARCHIVE)} under Customize, Plugins.`,
    "For the Code tab, run `overtoyou install claude`.",
  ],
} satisfies Wiring;
