import { join } from "node:path";
import { HOOK_SECONDS, hookEntry, ourHandlers } from "../../wiring/hooks.ts";
import { nodeProgram } from "../../wiring/installation.ts";
import { peek, server, settingsPart, VERSIONED } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";

const { start, other } = HOOK_SECONDS;
const SECONDS = { sessionStart: start, stop: other, preCompact: other, sessionEnd: other };

export default {
  label: "Cursor",

  async parts({ command, entry }, { home }) {
    const hook = `${command} hook --host cursor`;
    const hooks = Object.entries(SECONDS).map(([event, timeout]) => hookEntry(event, hook, { command: hook, timeout }));
    return [
      settingsPart(join(home, ".cursor", "hooks.json"), "hooks", hooks, VERSIONED),
      settingsPart(join(home, ".cursor", "mcp.json"), "MCP server", [
        server("mcpServers", { command: await nodeProgram(), args: [entry, "mcp"] }),
      ]),
    ];
  },

  skillsFolder: ({ home }) => join(home, ".cursor", "skills"),

  hookRuns: async ({ home }) => ourHandlers(await peek(join(home, ".cursor", "hooks.json")), "sessionStart").length > 0,

  nextSteps: () => ["Restart Cursor."],
} satisfies Wiring;
