import type { Command } from "commander";
import { prune } from "../../engine/operations/prune.ts";
import type { Publication } from "../../engine/store/store.ts";
import { age, count } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { cyan, lines, table } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

export default function define(command: Command): void {
  storeOption(command).option("--dry-run", "show what would be removed, and remove nothing");
  examples(command, "prune --dry-run", "prune");
  action<StoreFlags & { dryRun?: boolean }>(command, async ({ options, context }) => {
    const pruned = await prune({ ...settingsOptions(options), dryRun: options.dryRun }, context);
    const { store, dryRun, removed } = pruned;
    if (removed.length === 0) return { json: pruned, text: `Nothing in ${store} has expired or was abandoned here.` };
    const rows = removed.map((publication) => [cyan(publication.handle), reason(publication, context.now())]);
    const heading = `${dryRun ? "Would remove" : "Removed"} ${count(removed.length, "publication")} from ${store}:`;
    return { json: pruned, text: lines(heading, table(rows, "  ")) };
  });
}

function reason({ state, expires }: Publication, now: Date): string {
  if (state === "withdrawn") return "withdrawn, with files left over; its tombstone stays";
  return state === "expired" && expires ? `expired ${age(expires, now)}` : "begun and never finished";
}
