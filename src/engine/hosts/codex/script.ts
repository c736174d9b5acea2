// In code mode a model calls tools from JavaScript. We never run it: we only read the literals in it.
import type { JsonObject } from "../../transcript/lines.ts";
import { jsonIn } from "../excerpts.ts";
import { asText } from "../fields.ts";

const LITERAL =
  /(?:["']?(\w{1,32})["']?\s{0,8}:\s{0,8})?("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`)(?!\s{0,8}:)/g;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
/** A longer script is kept as it is. This bounds the work of the pattern above. */
const LONGEST_READ = 1 << 16;

export const toolsUsedBy = (script: string): string[] =>
  Array.from(script.matchAll(/\btools\.(\w+)\s*\(/g), ([, name = ""]) => name);

function literalsIn(script: string): { key: string | undefined; value: string }[] {
  return Array.from(script.length > LONGEST_READ ? [] : script.matchAll(LITERAL), ([, key, literal = ""]) => ({
    key,
    value: asText(jsonIn(literal)) ?? literal.slice(1, -1).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter),
  }));
}

/** The one call that a script makes, where its text alone tells. */
export function onlyCallIn(script: string): { tool: string; input: JsonObject } | undefined {
  const [tool, ...others] = toolsUsedBy(script);
  if (!tool || others.length > 0) return undefined;
  const literals = literalsIn(script);
  const cmd = literals.find(({ key }) => key === "cmd")?.value;
  const patch = literals.find(({ value }) => value.startsWith("*** Begin Patch"))?.value;
  if (tool === "exec_command" && cmd) return { tool, input: { cmd } };
  return tool === "apply_patch" && patch ? { tool, input: { input: patch } } : undefined;
}

/** The plan that a script sets. Codex records it nowhere else. */
export function planIn(script: string): JsonObject[] {
  const literals = toolsUsedBy(script).includes("update_plan") ? literalsIn(script) : [];
  const statuses = literals.filter(({ key }) => key === "status");
  return literals
    .filter(({ key }) => key === "step")
    .map(({ value }, index) => ({ step: value, status: statuses[index]?.value }));
}
