import { join } from "node:path";
import type { Context } from "../../context.ts";
import { HOOK_SECONDS, hookEntry, ourHandlers } from "../../wiring/hooks.ts";
import { peek, server, settingsPart, VERSIONED } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";
import { copilotHome } from "./folders.ts";

const { start, other } = HOOK_SECONDS;
const SECONDS = {
  sessionStart: start,
  userPromptSubmitted: other,
  agentStop: other,
  preCompact: other,
  sessionEnd: other,
};

const hooksFile = (context: Context) => join(copilotHome(context), "hooks", "overtoyou.json");

export default {
  label: "Copilot CLI",

  async parts({ command, entry }, context) {
    const hook = `${command} hook --host copilot`;
    const hooks = Object.entries(SECONDS).map(([event, timeoutSec]) =>
      hookEntry(event, hook, { type: "command", bash: hook, powershell: hook, timeoutSec }),
    );
    return [
      settingsPart(hooksFile(context), "hooks", hooks, VERSIONED),
      settingsPart(join(copilotHome(context), "mcp-config.json"), "MCP server", [
        server("mcpServers", { type: "local", command: "node", args: [entry, "mcp"], tools: ["*"] }),
      ]),
    ];
  },

  skillsFolder: (context) => join(copilotHome(context), "skills"),

  async hookRuns(context) {
    const others = ["settings.json", "config.json"].map((name) => join(copilotHome(context), name));
    const settings = await Promise.all([hooksFile(context), ...others].map(peek));
    if (settings.some((file) => file.get(["disableAllHooks"]) === true)) return false;
    return settings.some((file) => ourHandlers(file, "sessionStart").length > 0);
  },

  nextSteps: () => ["Start a new Copilot CLI session."],
} satisfies Wiring;
