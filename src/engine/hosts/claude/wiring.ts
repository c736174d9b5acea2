import { join } from "node:path";
import { ourHandlers } from "../../wiring/hooks.ts";
import type { JsonDocument, JsonPath } from "../../wiring/json-document.ts";
import { member, peek, settingsPart } from "../../wiring/settings.ts";
import type { Wiring } from "../../wiring/wiring.ts";
import { configFolder } from "./storage.ts";

const PLUGIN = "overtoyou@overtoyou";
const MARKETPLACE = ["extraKnownMarketplaces", "overtoyou"];

const startsUs = (hooks: JsonDocument) => ourHandlers(hooks, "SessionStart").length > 0;

export default {
  label: "Claude Code",

  // Claude Code loads a marketplace that its settings name from where it lies, so its command is not needed.
  parts: async ({ folder }, context) => [
    settingsPart(join(configFolder(context), "settings.json"), "our plugin: hooks, skills, MCP server", [
      member(MARKETPLACE, { source: { source: "directory", path: folder } }),
      member(["enabledPlugins", PLUGIN], true),
    ]),
  ],

  async hookRuns(context) {
    const project = join(context.cwd, ".claude");
    const user = configFolder(context);
    const files = [join(project, "settings.local.json"), join(project, "settings.json"), join(user, "settings.json")];
    const layers = await Promise.all(files.map(peek));
    const setting = (path: JsonPath) => layers.map((layer) => layer.get(path)).find((value) => value !== undefined);
    if (setting(["disableAllHooks"]) === true) return false;
    if (layers.some(startsUs)) return true;

    // Any enabled plugin may carry our hook: a Kit does.
    const cached = await peek(join(user, "plugins", "installed_plugins.json"));
    const roots = layers
      .flatMap((layer) => layer.keys(["enabledPlugins"]))
      .filter((plugin) => setting(["enabledPlugins", plugin]) === true)
      .map((plugin) => {
        const ours = plugin === PLUGIN && setting([...MARKETPLACE, "source", "path"]);
        return typeof ours === "string" ? join(ours, "plugin") : cached.get(["plugins", plugin, 0, "installPath"]);
      });
    const hookFiles = [...roots, context.env.CLAUDE_PLUGIN_ROOT].flatMap((root) =>
      typeof root === "string" && root ? join(root, "hooks", "hooks.json") : [],
    );
    return (await Promise.all(hookFiles.map(peek))).some(startsUs);
  },

  nextSteps: () => ["Start a new Claude Code session."],
} satisfies Wiring;
