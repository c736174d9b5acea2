import { Staging } from "../bundle/staging.ts";
import type { GitState } from "../code/state.ts";
import type { Context } from "../context.ts";
import type { Facts } from "../digest/facts.ts";
import type { DigestSource } from "../digest/markdown.ts";
import type { OpenSession } from "../hosts/host.ts";
import type { Redacted, Redactor } from "../redact/redactor.ts";
import { withScratch } from "../scratch.ts";
import { readConfig } from "../settings.ts";
import type { SessionInfo } from "../transcript/items.ts";
import { distil, redactedDigest } from "./distil.ts";

export interface DigestSessionOptions {
  session: OpenSession;
  /** Where the session's repository is, if not in the folder that the session names. */
  project?: string | undefined;
  note?: string | undefined;
  budget?: number | undefined;
}

export interface SessionDigest {
  digest: Redacted;
  /** `turns` is 0 for a session with no prompt. */
  info: SessionInfo;
  git: GitState | undefined;
  facts: Facts;
  /** For `redactedDigest`, to render it again with other notes or in another budget. */
  source: DigestSource;
  /** It knows the session's values. */
  redactor: Redactor;
}

/** A session's Digest for a checkpoint: the hand-off's own steps, with nothing packed. */
export async function digestSession(options: DigestSessionOptions, context: Context): Promise<SessionDigest> {
  const { redaction = {} } = await readConfig(context);
  const { source, redactor } = await withScratch(context, (scratch) =>
    distil({ ...options, redaction, purpose: "checkpoint", code: false }, new Staging(scratch), context),
  );
  const digest = await redactedDigest(source, redactor, options.budget ?? context.limits.digestBytes);
  return { digest, info: source.session, git: source.git, facts: source.facts, source, redactor };
}
