import { realpath } from "node:fs/promises";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { typedPath } from "../settings.ts";
import { age } from "../wording.ts";
import { onceWritten } from "./arrears.ts";
import { checkSessionSize, fileFacts, readPart } from "./files.ts";
import type { OpenSession, SessionEntry } from "./host.ts";
import { readerOf, readers } from "./index.ts";
import type { HostName } from "./names.ts";
import { findSessions, inThisProject, presentable } from "./sessions.ts";

export interface SessionChoice {
  /** An id, the start of one, or a file. */
  session?: string | undefined;
  host?: HostName | undefined;
  /** Asks a person which of these it is. Without it, a doubt is a failure that lists them. */
  pick?: ((candidates: SessionEntry[]) => Promise<SessionEntry>) | undefined;
}

/** The first is enough unless a session opens with one long record. */
const HEAD_BYTES = [64 << 10, 4 << 20];
const SHORTEST_ID = 4;
const LISTED = 10;

/** The named session, else the one that we run inside, else this project's only recent one. Never a guess. */
export async function chooseSession(choice: SessionChoice, context: Context): Promise<OpenSession> {
  const named = choice.session?.trim().replace(/^(["'`])(.*)\1$/, "$2") || undefined;
  if (named && (fileFacts(typedPath(named, context)) || /[\\/]|\.jsonl?$/i.test(named))) {
    return openFile(typedPath(named, context), choice.host, context);
  }
  await waitForHost(choice, context);
  const entry =
    named === undefined
      ? ((await current(choice, context)) ?? (await onlyRecent(choice, context)))
      : await byId(named, choice, context);
  return { ...(await (await readerOf(entry.host)).open(entry, context)), bytes: entry.bytes };
}

/** A host can start us before its session's latest turn, or even its file, is on disk. */
async function waitForHost(choice: SessionChoice, context: Context): Promise<void> {
  const isQuiet = ([own]: SessionEntry[]) =>
    own && Math.abs(context.now().getTime() - own.modified.getTime()) >= context.limits.hostQuietMs;
  for (const { host, reader } of await readers(choice.host)) {
    const id = reader.running(context.env)?.id;
    if (id) await onceWritten(() => findSessions({ id, host }, context), isQuiet, context);
  }
}

async function openFile(file: string, host: HostName | undefined, context: Context): Promise<OpenSession> {
  const facts = fileFacts(file);
  if (!facts) throw new Failure("session-not-found", `There is no session file at ${file}.`);
  checkSessionSize(facts.bytes, context);
  const candidates = await readers(host);
  const real = await realpath(file);
  if (candidates.some(({ reader }) => reader.forbids?.(file) || reader.forbids?.(real))) {
    throw new Failure("usage", `${file} is one of the host's private files, not a session, and was not opened.`, {
      remedy: "See `overtoyou sessions`, then name one with --session.",
    });
  }
  for (const length of HEAD_BYTES) {
    const head = readPart(file, 0, Math.min(length, facts.bytes));
    const found = candidates.find(({ reader }) => reader.recognises(head));
    if (found) return { ...(await found.reader.open({ file }, context)), bytes: facts.bytes };
  }
  throw new Failure(
    "session-not-understood",
    facts.bytes ? `No host that we know wrote ${file}.` : `${file} is empty.`,
  );
}

async function byId(id: string, choice: SessionChoice, context: Context): Promise<SessionEntry> {
  const wanted = id.toLowerCase();
  const found = (await findSessions({ id, host: choice.host }, context)).filter((entry) =>
    entry.id.toLowerCase().startsWith(wanted),
  );
  const exact = found.filter((entry) => entry.id.toLowerCase() === wanted);
  const matches = exact.length > 0 || id.length < SHORTEST_ID ? exact : found;
  if (!matches[0]) throw new Failure("session-not-found", `No session on this machine has the id "${id}".`);
  return matches.length === 1
    ? matches[0]
    : ask(`Several sessions have an id that begins "${id}"`, matches, choice, context);
}

async function current(choice: SessionChoice, context: Context): Promise<SessionEntry | undefined> {
  // A host that was started from inside another inherits its variables, so several can answer.
  const running = (await readers(choice.host)).filter(({ reader }) => reader.running(context.env));
  if (running.length === 0) return undefined;
  const claims = await Promise.all(
    running.map(async ({ host, reader }) => {
      const id = reader.running(context.env)?.id;
      if (!id) return (await reader.calling?.(context)) ?? [];
      return (await findSessions({ id, host }, context)).filter((entry) => entry.id === id);
    }),
  );
  const [only, ...others] = claims.flat();
  if (only && others.length === 0 && running.length === 1) return only;
  const doubt = `This runs inside ${running.map(({ host }) => host).join(" and ")}, but we cannot tell in which session`;
  const candidates = only ? claims.flat() : await inThisProject(await findSessions(choice, context), context);
  if (candidates.length === 0) throw new Failure("session-not-found", `${doubt}, and this project has none on disk.`);
  return ask(doubt, candidates, choice, context);
}

async function onlyRecent(choice: SessionChoice, context: Context): Promise<SessionEntry> {
  // One with no title has no prompt: it was opened and closed.
  const sessions = (await inThisProject(await findSessions(choice, context), context)).filter(({ title }) => title);
  if (sessions.length === 0)
    throw new Failure("session-not-found", `No session was found for the project at ${context.cwd}.`);
  const since = context.now().getTime() - context.limits.recentSessionMs;
  const [only, ...others] = sessions.filter(({ modified }) => modified.getTime() >= since);
  if (only && others.length === 0) return only;
  return ask(`This project has ${only ? "several recent sessions" : "no recent session"}`, sessions, choice, context);
}

async function ask(
  doubt: string,
  entries: SessionEntry[],
  { pick }: SessionChoice,
  context: Context,
): Promise<SessionEntry> {
  if (pick) return pick(await presentable(entries, context));
  const sessions = await presentable(entries.slice(0, LISTED), context);
  const rows = sessions.map(
    ({ id, host, modified, title }) => `  ${id}  ${host}, ${age(modified, context.now())}  ${title ?? ""}`,
  );
  const details = { sessions: sessions.map((entry) => ({ ...entry, modified: entry.modified.toISOString() })) };
  throw new Failure("session-ambiguous", `${doubt}:\n${rows.join("\n")}`, { details });
}
