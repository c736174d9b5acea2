import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { findSessions, inThisProject } from "../hosts/sessions.ts";
import { hookInstalled } from "../wiring/installed.ts";
import { compose } from "./compose.ts";
import type { Caller, Job } from "./jobs.ts";
import { Journal, type JournalEntry, sessionKey } from "./journal.ts";
import { readCheckout } from "./repository.ts";
import { Shelf } from "./shelf.ts";
import { versionOf } from "./version.ts";

/** Saves what happened while an MCP client was connected, and that no hook or checkpoint has. */
export async function saveAtDisconnect(
  { host, projects, since, called }: Extract<Job, { task: "disconnect" }>,
  caller: Caller,
  context: Context,
): Promise<void> {
  for (const project of projects) {
    const inProject = { ...context, cwd: project };
    if (host && (await hookInstalled(host, inProject))) continue;
    // A client does not say which session it is, so each that was active is saved under its own name.
    const active = (await findSessions({ host }, inProject)).filter(({ modified }) => modified.toISOString() >= since);
    const ours = await inThisProject(active, inProject);
    for (const { host, id, file, modified } of ours) {
      const journal = Journal.following(project, sessionKey({ host, id }), context);
      const known = journal.read();
      const isHooked = known && known.trigger !== "disconnect" && known.at >= since;
      const savedAt = Shelf.of(project, context).latestOf(sessionKey({ host, id }))?.created ?? "";
      if (isHooked || savedAt > modified.toISOString()) continue;
      const at = context.now().toISOString();
      const version = (file && versionOf(file)) || modified.toISOString();
      const entry: JournalEntry = { project, ...known, host, id, file, at, version, trigger: "disconnect" };
      journal.write({ ...entry, ended: true });
      await caller.detach({ task: "save", host, journal: journal.folder });
    }
    // A host that we can read and that left no session had no prompt, so whatever changed was not its work.
    if (ours.length === 0 && (called || !host)) await saveRepository(project, since, context);
  }
}

/** For a client that keeps no session on this machine, files that changed are the only sign of work. */
async function saveRepository(project: string, since: string, context: Context): Promise<void> {
  const shelf = Shelf.of(project, context);
  const [latest] = shelf.checkpoints();
  const after = Math.max(Date.parse(since), Date.parse(latest?.created ?? since));
  const checkout = await readCheckout(project, context);
  const isNew = (path: string) => (lstatSync(join(project, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > after;
  if (!checkout?.changes.some(({ path, status }) => status !== "deleted" && isNew(path))) return;
  const created = context.now().toISOString();
  const reduced = "its host keeps no session on this machine.";
  const checkpoint = await compose(
    { project, created, seed: since, trigger: "disconnect", given: latest?.name, reduced },
    context,
  );
  if (checkpoint) shelf.add(checkpoint);
}
