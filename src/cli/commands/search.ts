import type { Command } from "commander";
import { frame } from "../../engine/frame.ts";
import { action, examples } from "../action.ts";
import { render } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

interface Flags extends StoreFlags {
  turn?: number;
  limit?: number;
  context?: number;
  wait?: number;
}

export default function define(command: Command): void {
  storeOption(command)
    .argument("<handle|path>", "the handle, a publication's folder or a bundle")
    .argument("[text...]", "the text to find, in any letter case")
    .option("--turn <n>", "print this turn whole, or search only in it", Number)
    .option("--limit <n>", "show at most this many matches (default: 30)", Number)
    .option("--context <lines>", "show this many lines on each side (default: 1)", Number)
    .option("--wait <seconds>", "wait this long for it to arrive", Number);
  examples(command, "search HANDLE unique constraint", "search HANDLE --turn 12", "search HANDLE -- --force");
  action<Flags>(command, async ({ args: [target = "", ...words], options, context }) => {
    const { search } = await import("../../engine/operations/search.ts");
    const { searchText } = await import("../output/search.ts");
    const { turn, limit, context: contextLines, wait: waitSeconds } = options;
    const text = words.join(" ");
    const result = await search(
      { ...settingsOptions(options), target, text, turn, limit, contextLines, waitSeconds },
      context,
    );
    const found = searchText(result, text);
    // What goes into a pipe is likely to be read by a model.
    const isFramed = !process.stdout.isTTY && result.passages.length > 0;
    return { json: result, text: isFramed ? frame("excerpt", render(found, false)) : found };
  });
}
