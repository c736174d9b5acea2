import type { Command } from "commander";
import type { SettingsOptions } from "../engine/settings.ts";

export interface StoreFlags {
  store?: string;
}

export const storeOption = (command: Command): Command =>
  command.option("--store <folder|url>", "the store to use, in place of the one that is set");

/** What the command line adds to the user's settings. Spread it into an operation's options. */
export function settingsOptions(flags: StoreFlags & { name?: string }): SettingsOptions {
  return { store: flags.store, name: flags.name };
}
