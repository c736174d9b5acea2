import { join } from "node:path";
import type { Context } from "../context.ts";
import type { Moment } from "../hosts/hook-contract.ts";
import type { HostName } from "../hosts/names.ts";
import type { Job } from "./jobs.ts";
import { namesIn, readState, writeState } from "./state-files.ts";

export interface HookRun {
  host: HostName | "mcp";
  /** A hook's own event, a detached job, or `input` for a payload that could not be read. */
  event: Moment | Job["task"] | "input";
  ranAt: string;
  /** Already redacted. */
  failure?: { code: string; message: string; remedy: string } | undefined;
}

const statusFolder = (context: Context) => join(context.stateFolder, "hooks");

/** The last run of each host's hooks. */
export async function hookStatus(context: Context): Promise<HookRun[]> {
  const runs = namesIn(statusFolder(context), "files")
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readState<HookRun>(join(statusFolder(context), name)) ?? []);
  // An unreadable payload has no event of its own whose next run would clear it.
  const isPast = (run: HookRun) =>
    run.event === "input" && runs.some(({ host, ranAt }) => host === run.host && ranAt > run.ranAt);
  return runs.filter((run) => !isPast(run));
}

/** Runs `work` and notes how it went. A failure goes no further than `doctor`, since a hook must not break its host. */
export async function recorded<T>(
  { host, event }: Pick<HookRun, "host" | "event">,
  context: Context,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const note = (failure?: HookRun["failure"]) => {
    const run: HookRun = { host, event, ranAt: context.now().toISOString(), failure };
    writeState(join(statusFolder(context), `${host}-${event}.json`), run);
  };
  try {
    const result = await work();
    note();
    return result;
  } catch (error) {
    const { explain } = await import("../explain.ts");
    const { code, message, remedy } = await explain(error, context);
    note({ code, message, remedy });
    return undefined;
  }
}
