// OpenCode's database also holds credentials, so we never open it. Its own command reads and writes sessions for us.
import { once } from "node:events";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Context, Environment } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { OWNER_ONLY, withScratch } from "../../scratch.ts";
import { oneLine } from "../../wording.ts";
import { jsonIn } from "../excerpts.ts";
import { startProgram } from "../program.ts";

/** The project's own plugins and settings could run its code, and nobody asked for that. */
const BARE = { OPENCODE_PURE: "1", OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" };
const TIMEOUT_MS = 300_000;

export const dataFolder = ({ env, home }: Context): string =>
  join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");

/** The output goes to a file because OpenCode can exit before a pipe has drained. */
export async function runInto(file: string, args: string[], context: Context, env: Environment = {}): Promise<void> {
  await using output = await open(file, "wx", OWNER_ONLY.file);
  const child = startProgram(
    ["opencode", ...args],
    { stdio: ["ignore", output.fd, "pipe"], env: { ...BARE, ...env }, timeout: TIMEOUT_MS, windowsHide: true },
    context,
  );
  const [stderr, [status]] = await Promise.all([child.stderr ? text(child.stderr) : "", once(child, "exit")]);
  if (status === 0) return;
  if (stderr.includes("Session not found")) throw new Failure("session-not-found", "OpenCode has no such session.");
  throw new Failure("host-unavailable", `\`opencode ${args[0]}\` failed: ${oneLine(stderr) || "it gave no reason"}`, {
    remedy: "Check that `opencode` starts in this folder, then run the same command again.",
  });
}

/** The command's JSON output, or `undefined` if it prints none. */
export const runForJson = (args: string[], context: Context, env?: Environment): Promise<unknown> =>
  withScratch(context, async (folder) => {
    const file = join(folder, "output.json");
    await runInto(file, args, context, env);
    return jsonIn(await readFile(file, "utf8"));
  });
