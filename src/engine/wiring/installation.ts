import { realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, ifMissing } from "../errors.ts";
import { shellWord } from "../wording.ts";
import type { Files } from "./changes.ts";
import { jsonText } from "./json-document.ts";
import { EVERYDAY_SKILLS, inPlugin, OPERATOR_SKILLS, pluginFiles } from "./plugin.ts";
import { type Package, within } from "./template.ts";
import type { Installation } from "./wiring.ts";

const ENTRY = "dist/overtoyou.mjs";

export function installationOf(context: Context): Installation {
  const folder = join(context.stateFolder, "installed");
  const entry = join(folder, "plugin", ENTRY);
  return { folder, entry, command: nodeCommand(entry, context.platform) };
}

/** On Windows the host may give it to Git Bash, cmd or PowerShell, which agree on double quotes and forward slashes. */
export function nodeCommand(file: string, platform: NodeJS.Platform): string {
  const path = platform === "win32" ? file.replaceAll("\\", "/") : file;
  // Node loads no module from a path with a backslash in a name, and Gemini expands `$NAME` even within quotes.
  if ((platform === "win32" ? /[$`%]/ : /[\\\n]|\$[\w{]/).test(path)) {
    throw new Failure("bad-host-settings", `No command that every host can run names ${file}.`, {
      remedy: "Nothing was changed. Set XDG_STATE_HOME to a folder without $, `, % or \\ in its name.",
    });
  }
  return /["$`]/.test(path) ? `node ${shellWord(path, platform)}` : `node "${path}"`;
}

/** A desktop app has no shell's PATH. Where a lasting name leads to this Node, that name outlives an upgrade. */
export async function nodeProgram(): Promise<string> {
  for (const path of ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"]) {
    if ((await realpath(path).catch(ifMissing)) === process.execPath) return path;
  }
  return process.execPath;
}

/** A marketplace of one plugin. The plugin is a whole copy of the package, so that it can emit Kits too. */
export async function installationFiles(source: Package): Promise<Files> {
  const about = {
    name: "overtoyou",
    description: "Hand a session to whoever continues it, and carry your own work across compaction and restarts",
  };
  const owner = { name: "overtoyou" };
  const skills = [...EVERYDAY_SKILLS, ...OPERATOR_SKILLS];
  const plugin: Files = new Map([
    ...within("dist", await source.copy("dist")),
    ...within("templates", await source.copy("templates")),
    ...(await pluginFiles({ entry: ENTRY, skills, hooks: true }, source)),
    [".claude-plugin/plugin.json", jsonText({ ...about, version: source.version, author: owner, license: "MIT" })],
    [".mcp.json", jsonText({ mcpServers: { overtoyou: { command: "node", args: [inPlugin(ENTRY), "mcp"] } } })],
  ]);
  return new Map([
    ...within("plugin", plugin),
    [".claude-plugin/marketplace.json", jsonText({ ...about, owner, plugins: [{ ...about, source: "./plugin" }] })],
  ]);
}
