// The hook's entry. It runs on every turn, so it loads no library, and it exits 0 whatever happens:
// to a host, exit code 2 from a hook means "block the user's action".
import { handleHook } from "../../engine/checkpoint/handle-hook.ts";
import { recorded } from "../../engine/checkpoint/hook-status.ts";
import { type Context, createContext } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { HOST_NAMES, type HostName } from "../../engine/hosts/names.ts";
import { isObject, type JsonObject } from "../../engine/transcript/lines.ts";
import { detach } from "./detach.ts";
import { readInput } from "./input.ts";

const USAGE = `overtoyou hook is run by a host, with --host ${HOST_NAMES.join("|")} and a payload on stdin. \`overtoyou install HOST\` wires it.`;

export async function runHook(args: string[]): Promise<void> {
  const words = args.flatMap((word) => (word.startsWith("--host=") ? word.split("=") : word));
  const flag = (name: string) => (words.includes(name) ? words[words.indexOf(name) + 1] : undefined);
  const job = flag("--job");
  const host = HOST_NAMES.find((name) => name === flag("--host")?.toLowerCase());
  const context = createContext({ env: process.env, cwd: workingDirectory() });
  try {
    if (job) await (await import("../../engine/checkpoint/background.ts")).runJob(JSON.parse(job), context);
    else if (host && !process.stdin.isTTY) await answer(host, context);
    else process.stderr.write(`${USAGE}\n`);
  } catch (error) {
    // Only a failure to note a failure gets here, as when the state folder cannot be written.
    const { explain } = await import("../../engine/explain.ts");
    process.stderr.write(`overtoyou: ${(await explain(error, context)).message}\n`);
  }
}

/** The folder that a hook starts in may have been deleted, and the payload's outranks it anyway. */
function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return "/";
  }
}

async function answer(host: HostName, context: Context): Promise<void> {
  let payload: JsonObject | undefined;
  const bytes = await readInput(process.stdin, {
    quietMs: context.limits.hookInputMs,
    maxBytes: 4 * context.limits.recordBytes,
    isEnough(latest, chunks) {
      if (latest.subarray(-8).toString().trimEnd().endsWith("}")) payload = parse(Buffer.concat(chunks).toString());
      return payload !== undefined;
    },
  });
  if (!payload) {
    // Some shells on Windows pipe UTF-16.
    const text = (await import("../../engine/text.ts")).decodeText(bytes);
    payload = parse(text);
    if (!payload) return text.trim() ? reportUnreadable(host, context) : undefined;
  }
  const output = await handleHook(host, payload, { process: process.ppid, detach }, context);
  // The host may have stopped listening.
  if (output) process.stdout.on("error", () => {}).write(`${output}\n`);
}

function parse(text: string): JsonObject | undefined {
  try {
    // `trim` also takes a byte-order mark.
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const reportUnreadable = (host: HostName, context: Context) =>
  recorded({ host, event: "input" }, context, async () => {
    throw new Failure("usage", "The hook's input was not a JSON object.", {
      remedy: `Run \`overtoyou install ${host}\` again. If that does not help, upgrade overtoyou.`,
    });
  });
