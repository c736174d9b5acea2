import type { Context } from "../context.ts";
import type { Files } from "./changes.ts";

/** One file of a host's, and how our share goes into it and comes out. `undefined` is a file that is not there. */
export interface Part {
  path: string;
  /** What we put there, for the list of changes. */
  holds: string;
  /** The file with nothing in it. */
  blank: string;
  add(text: string | undefined): string | undefined;
  remove(text: string): string | undefined;
}

/** Our own copy of the package, which stays put when the one that ran `install` is gone. */
export interface Installation {
  /** The marketplace that holds our plugin. */
  folder: string;
  /** The command's file. */
  entry: string;
  /** `entry` as the start of a shell command. */
  command: string;
}

/** How one host is wired. It is the default export of `hosts/<host>/wiring.ts`. */
export interface Wiring {
  label: string;
  parts(installation: Installation, context: Context): Promise<Part[]>;
  /** Files that are wholly ours, each with the template that it comes from. */
  templates?(context: Context): { path: string; holds: string; template: string }[];
  /** Where the host looks for skills, unless they come in our plugin. */
  skillsFolder?(context: Context): string;
  /** A file in our copy that only this host needs, made from the others. */
  extra?: { name: string; make(installed: Files): Promise<Buffer> };
  /** Whether the host, as its files stand, will really run our session-start hook. */
  hookRuns(context: Context): Promise<boolean>;
  /** What the user still has to do. */
  nextSteps(installation: Installation): string[];
}
