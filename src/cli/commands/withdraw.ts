import type { Command } from "commander";
import { withdraw } from "../../engine/operations/withdraw.ts";
import { isUrl } from "../../engine/settings.ts";
import { action, examples } from "../action.ts";
import { cyan, lines } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

const WHAT_REMAINS = {
  folder:
    "Copies that were already synced or picked up remain, and a sync client may keep deleted files in its history.",
  service: "Copies that were already picked up remain.",
};

export default function define(command: Command): void {
  storeOption(command).argument("<handle...>", "the handle, or the whole line that was sent");
  examples(command, "withdraw fix-the-retry-loop-k5mqz3vxw7abcd2e");
  action<StoreFlags>(command, async ({ args, options, context }) => {
    const publication = await withdraw({ ...settingsOptions(options), handle: args.join(" ") }, context);
    const remains = WHAT_REMAINS[isUrl(publication.path) ? "service" : "folder"];
    const notice = `${remains} If it held a credential, rotate that credential.`;
    return {
      json: { ...publication, notice },
      text: lines([cyan(publication.handle), " is withdrawn: pick-up now refuses it."], notice),
    };
  });
}
