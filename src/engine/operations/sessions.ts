import type { Context } from "../context.ts";
import type { SessionEntry } from "../hosts/host.ts";
import type { HostName } from "../hosts/names.ts";
import { findSessions, inThisProject, presentable } from "../hosts/sessions.ts";

export interface SessionsOptions {
  /** Only the sessions of the project around the working directory. */
  here?: boolean | undefined;
  host?: HostName | undefined;
}

/** The sessions on this machine, newest first, with their titles redacted. */
export async function sessions({ here, host }: SessionsOptions, context: Context): Promise<SessionEntry[]> {
  const found = await findSessions({ host }, context);
  return presentable(here ? await inThisProject(found, context) : found, context);
}
