import type { Environment } from "../context.ts";
import type { JsonObject } from "../transcript/lines.ts";
import type { HostName } from "./names.ts";

/** The points in a session at which a hook runs, whatever a host calls them. */
export type Moment = "start" | "prompt" | "turn" | "compaction" | "end";

export interface HookEvent {
  moment: Moment;
  /** Why the session starts or ends, where that matters to us. */
  cause?: "resume" | "compact" | "clear" | undefined;
  sessionId?: string | undefined;
  /** The host's own file for the session. */
  file?: string | undefined;
  folder?: string | undefined;
  /** The turn itself, from a host that keeps no file. */
  records?: unknown[] | undefined;
}

/** What one host sends to a hook and takes back. It is the default export of `hosts/<host>/hooks.ts`. */
export interface HookContract {
  /** `undefined` for an event that asks nothing of us. */
  read(payload: JsonObject, env: Environment): HookEvent | undefined;
  /** What to print so that the model receives `text`. */
  inject(text: string, moment: Moment): string;
  /** Names the host that really sent the payload, where others run this one's hooks. */
  borrower?(payload: JsonObject, env: Environment): HostName | undefined;
  /** For a host that starts no hook after compaction: text that a compaction leaves in its file. */
  compactionMark?: string;
  /** The host does not store what was injected, so a resumed session needs it again. */
  forgetsInjected?: boolean;
  /** Turns the journal's records into the content of a file that the host's reader opens. */
  assemble?(records: JsonObject[], session: { id: string; project: string }): string;
}

export const hookContract = async (host: HostName): Promise<HookContract> =>
  (await import(`./${host}/hooks.ts`)).default;

/** The first of `values` that is text. */
export const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === "string" && value !== "");

const MOMENTS = new Map<unknown, Moment>([
  ["sessionstart", "start"],
  ["userpromptsubmit", "prompt"],
  ["beforeagent", "prompt"],
  ["stop", "turn"],
  ["afteragent", "turn"],
  ["precompact", "compaction"],
  ["precompress", "compaction"],
  ["sessionend", "end"],
]);

export const causeOf = ({ source, reason }: JsonObject): HookEvent["cause"] =>
  (["resume", "compact", "clear"] as const).find((cause) => cause === (source ?? reason));

/** Reads the payload that Claude Code began and the others follow. `known` fills in what it lacks. */
export function readCommonPayload(
  payload: JsonObject,
  known: Pick<HookEvent, "sessionId" | "folder"> = {},
): HookEvent | undefined {
  const moment = MOMENTS.get(firstText(payload.hook_event_name)?.toLowerCase());
  return (
    moment && {
      moment,
      cause: causeOf(payload),
      sessionId: firstText(payload.session_id, known.sessionId),
      file: firstText(payload.transcript_path),
      folder: firstText(payload.cwd, known.folder),
    }
  );
}

export const hookSpecificOutput = (hookEventName: string, additionalContext: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });
