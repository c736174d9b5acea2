import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { LIMITS, type Limits } from "./limits.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Progress {
  /** What is going on, as a person would say it: "Reading the session". */
  step: string;
  done?: number;
  total?: number;
}

/** All that the engine knows of the machine. */
export interface Context {
  cwd: string;
  home: string;
  env: Environment;
  platform: NodeJS.Platform;
  /** Owner-only: work in progress, what was picked up, checkpoints. */
  stateFolder: string;
  /** Owner-only: settings and keys. */
  configFolder: string;
  limits: Limits;
  now(): Date;
  progress(progress: Progress): void;
  signal?: AbortSignal | undefined;
}

export type ContextOptions = Partial<Omit<Context, "limits">> & { limits?: Partial<Limits> };

/** A relative one would put private files inside whatever project we run in. */
const absolute = (folder?: string) => (folder && isAbsolute(folder) ? folder : undefined);

export function createContext(options: ContextOptions & { env: Environment }): Context {
  const { env, platform = process.platform } = options;
  const home = options.home ?? ((platform === "win32" ? env.USERPROFILE : env.HOME) || homedir());
  const windowsData = platform === "win32" ? env.LOCALAPPDATA : undefined;
  return {
    cwd: options.cwd ?? process.cwd(),
    stateFolder: join(absolute(env.XDG_STATE_HOME) || windowsData || join(home, ".local", "state"), "overtoyou"),
    configFolder: join(absolute(env.XDG_CONFIG_HOME) || windowsData || join(home, ".config"), "overtoyou"),
    now: () => new Date(),
    progress: () => {},
    ...options,
    home,
    platform,
    limits: { ...LIMITS, ...options.limits },
  };
}
