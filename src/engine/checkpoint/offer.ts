import type { Context } from "../context.ts";
import { age } from "../wording.ts";
import type { Caller } from "./jobs.ts";
import { Journal, sessionKey } from "./journal.ts";
import { type Checkpoint, withStates } from "./shelf.ts";

export interface Newcomer {
  project: string;
  /** The key of the session that is asking. It is never offered its own work. */
  session?: string | undefined;
  /** Whatever came into being after this is left out. */
  asOf?: Date | undefined;
}

/** What a new session gets unasked: the project's latest checkpoint that is recent and waiting, or a line on an old one. */
export async function offer(
  { project, session, asOf }: Newcomer,
  caller: Caller,
  context: Context,
): Promise<{ checkpoint?: Checkpoint; mention?: string }> {
  const now = context.now();
  const isRecent = (time: string) => now.getTime() - Date.parse(time) <= context.limits.checkpointRecentMs;
  const isForUs = (time: string, owner: string | undefined) =>
    (!asOf || Date.parse(time) <= asOf.getTime()) && (!session || owner !== session);
  const mention = (time: string, name = "") => ({
    mention:
      `overtoyou: this project has a checkpoint from ${age(time, now)}, too old to load unasked. ` +
      `To continue that work, run \`${`overtoyou checkpoint resume ${name}`.trim()}\`.`,
  });

  let waiting: Checkpoint | undefined;
  let latest = "";
  for (const checkpoint of withStates(project, context)) {
    if (!isForUs(checkpoint.created, checkpoint.session)) continue;
    // An old one is worth a line only while nothing has come after it.
    if (latest && !isRecent(checkpoint.created)) break;
    latest ||= checkpoint.created;
    if (checkpoint.state !== "waiting") continue;
    waiting = checkpoint;
    break;
  }

  const unsaved = Journal.all(context, project)
    .flatMap((journal) => {
      const entry = journal.unsaved();
      return entry && isForUs(entry.at, sessionKey(entry)) ? [{ journal, at: entry.at }] : [];
    })
    .filter(({ at }) => at >= (waiting?.created ?? ""))
    .sort((a, b) => b.at.localeCompare(a.at));
  for (const { journal, at } of unsaved) {
    if (!isRecent(at)) return at > latest && journal.read()?.turned ? mention(at) : {};
    const checkpoint = await buildInTime(journal, caller, context);
    if (checkpoint) return { checkpoint };
  }
  if (!waiting) return {};
  return isRecent(waiting.created) ? { checkpoint: waiting } : mention(waiting.created, waiting.name);
}

/** Builds the checkpoint that a journal stands for. If that takes too long, a reduced one stands in for now. */
export async function buildInTime(journal: Journal, caller: Caller, context: Context): Promise<Checkpoint | undefined> {
  const entry = journal.unsaved();
  if (!entry) return undefined;
  const { saveFromJournal, saveStandIn } = await import("./save-journal.ts");
  const deadline = AbortSignal.timeout(context.limits.checkpointBuildMs);
  const signal = AbortSignal.any([deadline, ...(context.signal ? [context.signal] : [])]);
  try {
    return (await saveFromJournal(journal, entry, { ...context, signal })).checkpoint;
  } catch (error) {
    if (!deadline.aborted) throw error;
    await caller.detach({ task: "save", host: entry.host, journal: journal.folder });
    return saveStandIn(entry, context);
  }
}
