import { spawn } from "node:child_process";
import { devNull } from "node:os";
import { dirname } from "node:path";
import type { Context } from "../context.ts";
import { Failure, systemCode } from "../errors.ts";
import { oneLine } from "../wording.ts";

export interface GitOptions {
  /** The folder that git runs in. */
  cwd: string;
  input?: string | Uint8Array | undefined;
  /** Settings that win over every config file. */
  config?: Record<string, string> | undefined;
  env?: Record<string, string | undefined> | undefined;
  /** The most output to take, and what to throw beyond it. */
  limit?: { bytes: number; failure: Failure } | undefined;
}

/** Git ran and failed, or (with no `status`) is not installed. */
export class GitFailure extends Failure {
  readonly status: number | undefined;
  readonly stderr: string;

  constructor(command: string | undefined, status: number | undefined, stderr: string) {
    super("git-failed", `git ${command} failed: ${oneLine(stderr) || `exit code ${status}`}`);
    this.status = status;
    this.stderr = stderr;
  }
}

/** For `.catch()`: git's "no", which is exit code 1, becomes `undefined`. Any other error stands. */
export function ifNo(error: unknown): undefined {
  if (error instanceof GitFailure && error.status === 1) return undefined;
  throw error;
}

/** A repository's config can name programs for git to run. Filters have names of their own: see `repository.ts`. */
const RUN_NOTHING = { "core.fsmonitor": "", "core.hooksPath": devNull, "log.showSignature": "false" };

const FIXED_VARIABLES = {
  LC_ALL: "C",
  TZ: "UTC",
  // Without this, even `git status` rewrites the index.
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_REPLACE_OBJECTS: "1",
  // A partial clone would fetch what it lacks, through whatever program its config names.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  GIT_TERMINAL_PROMPT: "0",
};

/** All of git's own variables but these could point it at another repository, or change what it prints. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|CEILING_DIRECTORIES)$/i;
const STDERR_CHARACTERS = 4096;

function environment(options: GitOptions, context: Context): NodeJS.ProcessEnv {
  const settings = Object.entries({ ...RUN_NOTHING, ...options.config });
  return {
    ...Object.fromEntries(Object.entries(context.env).filter(([name]) => KEPT_VARIABLE.test(name))),
    ...FIXED_VARIABLES,
    // `-c` cannot carry a key with `=` in it, and a filter may be named so.
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
    ...options.env,
  };
}

/** Git's output as it comes. Leaving early ends the process. */
export async function* gitChunks(args: string[], options: GitOptions, context: Context): AsyncGenerator<Buffer> {
  const child = spawn("git", ["-C", options.cwd, ...args], {
    // Started from the project, a `git` planted there could be found before the real one.
    cwd: dirname(process.execPath),
    env: environment(options, context),
    signal: context.signal,
    windowsHide: true,
  });
  let stderr = "";
  const ended = new Promise<Error | undefined>((resolve) => {
    child.on("error", (error) =>
      resolve(systemCode(error) === "ENOENT" ? new GitFailure(args[0], undefined, "git is not on the PATH") : error),
    );
    child.on("close", (status) => resolve(status === 0 ? undefined : new GitFailure(args[0], status ?? 128, stderr)));
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    if (stderr.length < STDERR_CHARACTERS) stderr += text;
  });
  // Git may fail before it has read its input; its exit code says why.
  child.stdin.on("error", () => {}).end(options.input);
  try {
    let room = options.limit?.bytes ?? Number.POSITIVE_INFINITY;
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      room -= chunk.length;
      if (room < 0) throw options.limit?.failure;
      yield chunk;
    }
    const failure = await ended;
    if (failure) throw failure;
  } finally {
    if (child.pid !== undefined) child.kill();
  }
}

export async function gitBytes(args: string[], options: GitOptions, context: Context): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of gitChunks(args, options, context)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/**
 * The one way that we run git: no hook, no network, no prompt, and nothing from git's own environment variables.
 * A command that reads the working tree also needs filters off, so run it through a `Repository`.
 */
export const git = async (args: string[], options: GitOptions, context: Context): Promise<string> =>
  (await gitBytes(args, options, context)).toString();

/** The fields of output that `-z` ended with NULs. */
export const fields = (output: string): string[] => output.split("\0").slice(0, -1);
export const terminated = (records: string[]): string => records.map((record) => `${record}\0`).join("");
