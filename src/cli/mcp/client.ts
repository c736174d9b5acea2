// What can be known of who is calling: the host, the project and the session.
import { statSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/server";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { onceWritten } from "../../engine/hosts/arrears.ts";
import { firstText } from "../../engine/hosts/hook-contract.ts";
import type { SessionEntry } from "../../engine/hosts/host.ts";
import { HOST_NAMES, type HostName } from "../../engine/hosts/names.ts";
import { projectRoot } from "../../engine/project.ts";
import { typedPath } from "../../engine/settings.ts";

/** A client's name begins with its host's. Claude's desktop app begins so too, and has no sessions that we can read. */
const clientNameOf = (host: HostName): string => (host === "claude" ? "claude-code" : host);
const ROOTS_PATIENCE_MS = 3000;
const TAIL_BYTES = 1 << 20;

export function hostOf(server: Server): HostName | undefined {
  const name = server.getClientVersion()?.name.toLowerCase() ?? "";
  return HOST_NAMES.find((host) => name.startsWith(clientNameOf(host)));
}

/** The working directory, unless it is where a desktop app starts its servers. */
export function startingFolder(server: Server, { cwd, home }: Context): string | undefined {
  return dirname(cwd) === cwd || (cwd === home && !hostOf(server)) ? undefined : cwd;
}

/** The tool's own argument, else the client's root, else the working directory. Never a guess. */
export async function folderOf(
  named: string | undefined,
  server: Server,
  context: Context,
): Promise<string | undefined> {
  if (named?.trim()) return checkedFolder(named.trim(), startingFolder(server, context), context);
  const roots = await rootsOf(server);
  if (roots.length === 0) return startingFolder(server, context);
  const projects = new Set(await Promise.all(roots.map((folder) => projectRoot(folder, context))));
  if (projects.has(await projectRoot(context.cwd, context))) return context.cwd;
  return projects.size === 1 ? roots[0] : undefined;
}

function checkedFolder(named: string, base: string | undefined, context: Context): string {
  const folder = typedPath(named, context);
  const isAnchored = base !== undefined || isAbsolute(named) || named.startsWith("~");
  if (isAnchored && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure("file-not-found", `There is no folder at ${named}.`, {
    remedy: "Pass `project` as the absolute path of the project's folder on the user's machine.",
  });
}

async function rootsOf(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const answer = await server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS }).catch(() => undefined);
  return (answer?.roots ?? []).filter(({ uri }) => uri.startsWith("file:")).map(({ uri }) => fileURLToPath(uri));
}

/**
 * The id of the session that is making this call, if that can be proved. The server's variables name the session that
 * it was started for, which is the wrong one after `/clear` or `--continue`.
 */
export async function callingSession(
  host: HostName | undefined,
  meta: Record<string, unknown>,
  context: Context,
): Promise<string | undefined> {
  if (!host || firstText(meta.threadId)) return firstText(meta.threadId);
  const { findSessions, inThisProject } = await import("../../engine/hosts/sessions.ts");
  const { readPart } = await import("../../engine/hosts/files.ts");
  const reader = await (await import("../../engine/hosts/index.ts")).readerOf(host);
  const startedFor = reader.running(context.env)?.id;
  const call = firstText(meta["claudecode/toolUseId"]);
  if (!startedFor && !call) {
    const [only, ...others] = (await reader.calling?.(context)) ?? [];
    return others.length === 0 ? only?.id : undefined;
  }
  const since = context.now().getTime() - context.limits.recentSessionMs;
  const tailHolds = (text: string, { file, bytes = 0 }: SessionEntry) =>
    call && file && readPart(file, Math.max(0, bytes - TAIL_BYTES), Math.min(bytes, TAIL_BYTES)).includes(text);
  const look = async () => {
    const recent = (await findSessions({ host }, context)).filter(({ modified }) => modified.getTime() >= since);
    const [latest] = await inThisProject(recent, context);
    const proved = recent.find((entry) => tailHolds(`"${call}"`, entry));
    const likely = latest?.id === startedFor ? startedFor : undefined;
    // Claude Code notes a call's id at once, and the conversation later. With no title, no prompt is there yet.
    const isWritten = call ? proved && tailHolds(`"id":"${call}"`, proved) : likely && latest?.title;
    return { id: proved?.id ?? likely, isWritten };
  };
  return (await onceWritten(look, ({ isWritten }) => isWritten, context)).id;
}

/** Without the variables that name a host's session, so that the engine does not take them at their word. */
export const withoutSessionVariables = (env: Context["env"]): Context["env"] =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name)));

const SESSION_VARIABLE = new RegExp(
  `^(?:CLAUDECODE|(?:GEMINI|COPILOT)_CLI|OPENCODE|CURSOR_AGENT|(?:${HOST_NAMES.join("|").toUpperCase()})_\\w*(?:SESSION|THREAD|CONVERSATION)_ID)$`,
);
