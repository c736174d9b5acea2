import type { GitState } from "../code/state.ts";
import type { Redaction } from "../redact/redactor.ts";
import type { SessionInfo } from "../transcript/items.ts";
import { oneLine } from "../wording.ts";
import type { Facts } from "./facts.ts";
import { type FrontMatter, writeFrontMatter } from "./front-matter.ts";

export interface DigestSource {
  facts: Facts;
  session: SessionInfo;
  git?: GitState | undefined;
  note?: string | undefined;
  artifacts: string[];
  redactions: Redaction[];
  allowed: string[];
  unscanned: string[];
  purpose: "hand-off" | "checkpoint";
  /** More keys for the front matter. They count against the budget. */
  frontMatter?: FrontMatter | undefined;
}

export function renderDigest({ facts, session, git, note, frontMatter }: DigestSource, budgetBytes: number): string {
  const sections = Object.entries({ Note: note, Goal: facts.goal, "Where it stands": facts.lastReply }).flatMap(
    ([heading, text]) => (text ? [`\n## ${heading}\n\n> ${oneLine(text, budgetBytes / 12)}\n`] : []),
  );
  return writeFrontMatter({ format: 1, host: session.host, commit: git?.head, ...frontMatter }) + sections.join("");
}
