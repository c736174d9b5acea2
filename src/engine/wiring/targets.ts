import { Failure } from "../errors.ts";
import { HOST_NAMES } from "../hosts/names.ts";
import type { Wiring } from "./wiring.ts";

/** The hosts, and Claude's desktop app, which has settings of its own. */
export const TARGETS = [...HOST_NAMES, "claude-desktop"] as const;
export type Target = (typeof TARGETS)[number];

/** A name as people type it: "Claude Code", "gemini-cli". */
export function parseTarget(typed: string): Target {
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-")
    .replace(/(?<=claude)-code$|-cli$/, "");
  const target = name === "cowork" ? "claude-desktop" : TARGETS.find((target) => target === name);
  if (target) return target;
  throw new Failure("usage", `There is no host called "${typed}".`, { remedy: `Name one of: ${TARGETS.join(", ")}.` });
}

export async function wiringOf(target: Target): Promise<Wiring> {
  if (target === "claude-desktop") return (await import("../hosts/claude/desktop-wiring.ts")).default;
  return (await import(`../hosts/${target}/wiring.ts`)).default;
}
