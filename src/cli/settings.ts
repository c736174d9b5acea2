import type { Command } from "commander";
import type { SettingsOptions } from "../engine/settings.ts";
import { kitStore } from "./kit/locate.ts";

export interface StoreFlags {
  store?: string;
}

export const storeOption = (command: Command): Command =>
  command.option("--store <folder|url>", "the store to use, in place of the one that is set");

/** What the command line, and the Kit that we may run from, add to the user's settings. Spread it into an operation's options. */
export function settingsOptions({
  store,
  name,
  dryRun,
}: StoreFlags & { name?: string; dryRun?: boolean }): SettingsOptions {
  return { store, name, kitStore: (context) => kitStore(context, { dryRun }) };
}
