import { dirname } from "node:path";
import type { Job } from "../../engine/checkpoint/jobs.ts";

/** Starts this command again, for one job, in a process that the host neither waits for nor ends. */
export async function detach(job: Job): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [String(process.argv[1]), "hook", "--job", JSON.stringify(job)], {
    // On Windows a process pins its working directory, and the project's must stay free to move.
    cwd: dirname(process.execPath),
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
}
