import { join } from "node:path";
import { HOOK_SECONDS, hookEntry, hookGroup, ourHandlers } from "../../wiring/hooks.ts";
import { peek, server, settingsPart } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";
import { geminiHome } from "./folders.ts";

export default {
  label: "Gemini CLI",

  async parts({ command, entry }, context) {
    const hook = `${command} hook --host gemini`;
    const on = (event: string, seconds: number, only?: object) =>
      hookEntry(event, hook, { ...only, ...hookGroup(hook, seconds * 1000) });
    return [
      settingsPart(join(geminiHome(context), "settings.json"), "hooks, MCP server", [
        on("SessionStart", HOOK_SECONDS.start),
        on("BeforeAgent", HOOK_SECONDS.other),
        on("AfterAgent", HOOK_SECONDS.other),
        // The automatic one fires before every model call, whether or not it compacts.
        on("PreCompress", HOOK_SECONDS.other, { matcher: "manual" }),
        on("SessionEnd", HOOK_SECONDS.other),
        server("mcpServers", { command: "node", args: [entry, "mcp"] }),
      ]),
    ];
  },

  skillsFolder: (context) => join(geminiHome(context), "skills"),

  async hookRuns(context) {
    const user = await peek(join(geminiHome(context), "settings.json"));
    const project = await peek(join(context.cwd, ".gemini", "settings.json"));
    if ((project.get(["hooksConfig", "enabled"]) ?? user.get(["hooksConfig", "enabled"])) === false) return false;
    const disabled = [user, project].flatMap((settings) => settings.list(["hooksConfig", "disabled"]));
    return ourHandlers(user, "SessionStart").some(
      ({ path, command }) => !disabled.includes(user.get([...path, "name"]) ?? command),
    );
  },

  nextSteps: () => ["Start a new Gemini CLI session."],
} satisfies Wiring;
