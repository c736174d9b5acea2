import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { shellWord } from "../wording.ts";

/** Looks only in the PATH's absolute folders: the working directory may be a clone that nobody has vetted. */
export function findProgram(name: string, { env, platform }: Context): string | undefined {
  const names = platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Starts a host's own command in the user's working directory. */
export function startProgram([name = "", ...args]: string[], options: SpawnOptions, context: Context): ChildProcess {
  const file = findProgram(name, context);
  if (!file) throw new Failure("host-unavailable", `The \`${name}\` command is not on the PATH.`);
  const settings = { cwd: context.cwd, signal: context.signal, ...options, env: { ...context.env, ...options.env } };
  if (!file.endsWith(".cmd")) return spawn(file, args, settings);
  // Only a shell can run npm's Windows wrappers.
  return spawn([file, ...args].map((word) => shellWord(word, "win32")).join(" "), { ...settings, shell: true });
}
