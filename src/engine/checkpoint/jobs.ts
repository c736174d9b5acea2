import type { HookEvent } from "../hosts/hook-contract.ts";
import type { HostName } from "../hosts/names.ts";

/** Work that takes longer than a host will wait. It names paths and ids, and holds nothing of a session. */
export type Job =
  /** Finishes the journal's copy, and with `save` builds its checkpoint. */
  | { task: "catch-up" | "save"; host: HostName; journal: string }
  /** Finds the session that a payload did not name, then handles the event. */
  | { task: "locate"; host: HostName; event: HookEvent }
  | { task: "prune"; host: HostName }
  /** `called` says that the client used a tool. */
  | { task: "disconnect"; host?: HostName | undefined; projects: string[]; since: string; called: boolean };

/** The process that a host started. */
export interface Caller {
  /** The host's own process id. */
  process?: number | undefined;
  /** Runs the job in a process that outlives this one. */
  detach(job: Job): Promise<void>;
}
