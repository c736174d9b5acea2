// Which checkpoint a session gets as it starts.
import { randomUUID } from "node:crypto";
import type { Context } from "../context.ts";
import type { HookEvent } from "../hosts/hook-contract.ts";
import type { HostName } from "../hosts/names.ts";
import { projectRoot } from "../project.ts";
import { handleEvent } from "./handle-hook.ts";
import type { Caller } from "./jobs.ts";
import { Journal, type JournalEntry, sessionKey } from "./journal.ts";
import { buildInTime, offer } from "./offer.ts";
import { present } from "./present.ts";
import { isPruningDue } from "./prune.ts";
import { record, type Visit } from "./record.ts";
import { type Checkpoint, Shelf } from "./shelf.ts";

/** A host starts the next session within moments of ending the one that was cleared. */
const CLEAR_WINDOW_MS = 60_000;

const UNSURE =
  "overtoyou: several sessions were cleared at once, so no checkpoint was loaded. " +
  "`overtoyou checkpoint list` shows them.";

export async function start(visit: Visit, context: Context): Promise<string | undefined> {
  const { event, journal, entry, contract, caller } = visit;
  const cause = event.cause ?? (entry.turned ? "resume" : "new");
  // A host that is wired both as a plugin and in its settings runs us twice.
  if (!journal.claim(`start-${cause}`)) return undefined;
  if (isPruningDue(context)) await caller.detach({ task: "prune", host: entry.host });

  const shelf = Shelf.of(entry.project, context);
  const session = sessionKey(entry);
  // A session that was closed straight after a compaction is still owed its checkpoint when it is resumed.
  const owed = cause === "resume" && entry.owed;
  const keep = (changes?: Partial<JournalEntry>) =>
    journal.write({ ...(journal.read() ?? entry), ...changes, process: entry.process, ended: false, owed });
  const give = async (checkpoint: Checkpoint | undefined) => {
    keep(checkpoint && { given: checkpoint.name });
    return checkpoint && present(checkpoint, entry.project, context);
  };

  if (cause === "resume") return give(contract.forgetsInjected ? shelf.read(entry.given) : undefined);
  if (cause === "compact") {
    if (entry.trigger !== "compaction") journal.write(record(visit, "compaction", context).entry);
    return give(await ownCheckpoint(journal, caller, context));
  }
  if (cause === "clear") {
    const [cleared, ...rivals] = clearedSessions(visit, context);
    const checkpoint =
      rivals.length === 0 && cleared?.claim("cleared") && (await ownCheckpoint(cleared, caller, context));
    const text = await give(checkpoint ? shelf.markRestored(checkpoint, context.now(), session) : undefined);
    return rivals.length > 0 ? UNSURE : text;
  }
  const offered = await offer({ project: entry.project, session }, caller, context);
  const text = await give(offered.checkpoint && shelf.markRestored(offered.checkpoint, context.now(), session));
  return text ?? offered.mention;
}

/** A start whose payload and variables name no session. */
export async function startUnnamed(
  host: HostName,
  event: HookEvent & { folder: string },
  caller: Caller,
  context: Context,
): Promise<string | undefined> {
  if (event.cause === "resume") return undefined;
  if (event.cause === "clear") return handleEvent(host, { ...event, sessionId: randomUUID() }, caller, context);
  if (event.cause === "compact") {
    const located = await (await import("./background.ts")).locate(host, event, context);
    return located && handleEvent(host, located, caller, context);
  }
  const project = await projectRoot(event.folder, context);
  const { checkpoint, mention } = await offer({ project }, caller, context);
  if (!checkpoint) return mention;
  return present(Shelf.of(project, context).markRestored(checkpoint, context.now()), project, context);
}

/** That very session's latest. One that has had no turn passes on what it was given. */
async function ownCheckpoint(journal: Journal, caller: Caller, context: Context): Promise<Checkpoint | undefined> {
  const built = await buildInTime(journal, caller, context);
  const entry = journal.read();
  if (built || !entry) return built;
  const shelf = Shelf.of(entry.project, context);
  return shelf.latestOf(sessionKey(entry)) ?? shelf.read(entry.given);
}

/** After `/clear` a session has a new id, and the payload does not say which one it replaces. */
function clearedSessions({ journal, entry }: Visit, context: Context): Journal[] {
  if (entry.version) return [journal];
  const justCleared = Journal.all(context, entry.project).flatMap((other) => {
    const { host, trigger, ended, at = "", process } = other.read() ?? {};
    const isFresh = context.now().getTime() - Date.parse(at) < CLEAR_WINDOW_MS;
    const fits = host === entry.host && trigger === "clear" && ended && isFresh && !other.isClaimed("cleared");
    return fits ? [{ other, process }] : [];
  });
  const inThisProcess = justCleared.filter(({ process }) => process === entry.process);
  return (inThisProcess.length > 0 ? inThisProcess : justCleared).map(({ other }) => other);
}
