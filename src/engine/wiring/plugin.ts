import type { Files } from "./changes.ts";
import { HOOK_SECONDS, hookGroup } from "./hooks.ts";
import { jsonText } from "./json-document.ts";
import type { Package, Values } from "./template.ts";

export const EVERYDAY_SKILLS = ["hand-off", "pick-up", "checkpoint", "checkpoint-resume", "checkpoint-list"];
export const OPERATOR_SKILLS = ["set-up-handoff", "verify", "store-service"];

/** `values` must say how to `run` the command. The rest default to a skill that stands outside any plugin. */
export async function skillText(skill: string, values: Values, source: Package): Promise<string> {
  // A Kit has no MCP server, and ours has no tools for Operators.
  const tools = !values.kit && EVERYDAY_SKILLS.includes(skill);
  const all = { plugin: false, kit: false, service: false, session: "", tools, ...values };
  const groundRules = (await source.template("skills/ground-rules.md.tmpl", all)).trim();
  return source.template(`skills/${skill}.md.tmpl`, { ...all, groundRules });
}

/** What our own plugin and a Kit have in common. */
export interface Plugin {
  /** The command's file, within the plugin. */
  entry: string;
  skills: string[];
  hooks: boolean;
  values?: Values;
}

export const inPlugin = (path: string): string => `\${CLAUDE_PLUGIN_ROOT}/${path}`;

export async function pluginFiles({ entry, skills, hooks, values }: Plugin, source: Package): Promise<Files> {
  const run = `node "${inPlugin(entry)}"`;
  const session = ' --session "${CLAUDE_SESSION_ID}"';
  const filled = { plugin: true, run, entry, session, ...values };
  const files: Files = new Map();
  for (const skill of skills) files.set(`skills/${skill}/SKILL.md`, await skillText(skill, filled, source));
  if (hooks) {
    const group = (seconds: number) => [hookGroup(`${run} hook --host claude`, seconds)];
    const { start, other } = HOOK_SECONDS;
    const events = {
      SessionStart: group(start),
      Stop: group(other),
      PreCompact: group(other),
      SessionEnd: group(other),
    };
    files.set("hooks/hooks.json", jsonText({ hooks: events }));
  }
  return files;
}
