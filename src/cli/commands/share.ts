import type { Command } from "commander";
import { share } from "../../engine/operations/share.ts";
import { action, examples } from "../action.ts";
import { cyan, lines } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

const EXAMPLE = "fix-the-retry-loop-k5mqz3vxw7abcd2e";

export default function define(command: Command): void {
  storeOption(command)
    .argument("<handle...>", "the handle, or the whole line that was sent")
    .option("--to <email...>", "add readers")
    .option("--remove <email...>", "take readers off the list");
  examples(
    command,
    `share ${EXAMPLE} --to bo@example.com`,
    `share ${EXAMPLE} --remove bo@example.com`,
    `share ${EXAMPLE}`,
  );
  action<StoreFlags & { to?: string[]; remove?: string[] }>(command, async ({ args, options, context }) => {
    const { to, remove } = options;
    const publication = await share({ ...settingsOptions(options), handle: args.join(" "), to, remove }, context);
    const { handle, readers = [] } = publication;
    const text = lines(
      [cyan(handle), readers.length > 0 ? " can be read by you and:" : " can be read by you alone."],
      ...readers.map((reader) => `  ${reader}`),
      remove && "A copy that was already picked up stays where it is.",
    );
    return { json: publication, text };
  });
}
