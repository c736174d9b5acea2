import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

function isJobUnder(pid, home) {
  try {
    const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
    return command.includes("\0hook\0--job\0") && command.includes(home);
  } catch {
    return false;
  }
}

/** Waits for the processes that hooks detached under this home. Where there is no /proc, it waits a fixed time. */
export async function detachedJobs(home) {
  if (!existsSync("/proc/self")) return sleep(3000);
  while (readdirSync("/proc").some((pid) => /^\d+$/.test(pid) && isJobUnder(pid, home))) await sleep(25);
}
