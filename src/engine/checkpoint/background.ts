// What a hook or the MCP server leaves to a detached process.
import { rmSync } from "node:fs";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { onceWritten } from "../hosts/arrears.ts";
import { chooseSession } from "../hosts/choose.ts";
import type { HookEvent } from "../hosts/hook-contract.ts";
import type { HostName } from "../hosts/names.ts";
import { findSessions } from "../hosts/sessions.ts";
import { copyNewPart } from "./copies.ts";
import { handleEvent } from "./handle-hook.ts";
import { recorded } from "./hook-status.ts";
import type { Caller, Job } from "./jobs.ts";
import { Journal } from "./journal.ts";
import { isExpired, isPruningDue, pruneCheckpoints } from "./prune.ts";
import { versionOf } from "./version.ts";

/** A caller with no host waiting on it, which does each job on the spot. */
export const patientCaller = (context: Context): Caller => ({ detach: (job) => runJob(job, context) });

export async function runJob(job: Job, context: Context): Promise<void> {
  await recorded({ host: job.host ?? "mcp", event: job.task }, context, () => perform(job, context));
  if (job.task !== "prune" && job.host && isPruningDue(context))
    await runJob({ task: "prune", host: job.host }, context);
}

async function perform(job: Job, context: Context): Promise<void> {
  if (job.task === "prune") return prune(context);
  if (job.task === "disconnect") {
    return (await import("./disconnect.ts")).saveAtDisconnect(job, patientCaller(context), context);
  }
  if (job.task === "locate") {
    const located = await locate(job.host, job.event, context);
    // An id with no file is what sent this job off, so handling it again would gain nothing.
    if (located && (located.file || !job.event.sessionId)) {
      await handleEvent(job.host, { ...located, records: [] }, patientCaller(context), context);
    }
    return;
  }
  const journal = new Journal(job.journal);
  const { file, ended } = journal.read() ?? {};
  if (file && ended) await lastWriteTo(file, context);
  if (file) copyNewPart(file, journal.folder, context.limits.sessionBytes);
  if (job.task === "save") await save(journal, context);
}

/** The last turn can arrive after the session's last hook. */
const lastWriteTo = (file: string, context: Context) =>
  onceWritten(
    () => versionOf(file),
    (version, before) => before && version === before,
    context,
  );

async function save(journal: Journal, context: Context): Promise<void> {
  const entry = journal.unsaved();
  if (!entry) return;
  const { failure } = await (await import("./save-journal.ts")).saveFromJournal(journal, entry, context);
  if (failure) throw failure;
}

/** Fills in the session of an event that lacks its id or its file: from the one given, else from the project folder. */
export async function locate(host: HostName, event: HookEvent, context: Context): Promise<HookEvent | undefined> {
  const inProject = { ...context, cwd: event.folder ?? context.cwd };
  try {
    const sessionId = event.sessionId ?? (await chooseSession({ session: event.file, host }, inProject)).id;
    const found = event.file ? [] : await findSessions({ id: sessionId, host }, inProject);
    return { ...event, sessionId, file: event.file ?? found.find(({ id }) => id === sessionId)?.file };
  } catch (error) {
    if (error instanceof Failure && error.code === "session-not-found") return undefined;
    throw error;
  }
}

/** A journal that is the only record of its session leaves a checkpoint behind. */
async function prune(context: Context): Promise<void> {
  for (const journal of Journal.all(context).filter((each) => isExpired(each, context))) {
    await save(journal, context).catch(() => {});
    rmSync(journal.folder, { recursive: true, force: true });
  }
  pruneCheckpoints(context);
}
