import type { Context } from "../context.ts";
import { projectRoot } from "../project.ts";
import { userRedactor } from "../user-redactor.ts";
import { oneLine } from "../wording.ts";
import type { SessionEntry, SessionQuery } from "./host.ts";
import { readers } from "./index.ts";
import type { HostName } from "./names.ts";

const TITLE_LENGTH = 80;

/** Newest first. A session that stands in two places, as after a rename, is its newer file. */
export async function findSessions(
  query: SessionQuery & { host?: HostName | undefined },
  context: Context,
): Promise<SessionEntry[]> {
  const found = await Promise.all((await readers(query.host)).map(({ reader }) => reader.find(query, context)));
  const oldestFirst = found.flat().sort((a, b) => a.modified.getTime() - b.modified.getTime());
  const distinct = new Map(oldestFirst.map((entry) => [`${entry.host} ${entry.id}`, entry]));
  return oldestFirst.filter((entry) => distinct.get(`${entry.host} ${entry.id}`) === entry).reverse();
}

export async function inThisProject(entries: SessionEntry[], context: Context): Promise<SessionEntry[]> {
  const root = await projectRoot(context.cwd, context);
  const ours = new Set<string | undefined>();
  for (const cwd of new Set(entries.map((entry) => entry.cwd))) {
    if (cwd && (await projectRoot(cwd, context)) === root) ours.add(cwd);
  }
  return entries.filter(({ cwd }) => ours.has(cwd));
}

/** Entries fit to be shown: a first prompt often holds a credential. */
export async function presentable(entries: SessionEntry[], context: Context): Promise<SessionEntry[]> {
  const redactor = await userRedactor(context.cwd, context);
  const shown: SessionEntry[] = [];
  for (const entry of entries) {
    shown.push({ ...entry, title: entry.title && oneLine(await redactor.redact(entry.title), TITLE_LENGTH) });
  }
  return shown;
}
