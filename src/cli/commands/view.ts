import type { Command } from "commander";
import { size } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { notice } from "../output/terminal.ts";
import { dim } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

interface Flags extends StoreFlags {
  out?: string;
  open: boolean;
  wait?: number;
}

export default function define(command: Command): void {
  storeOption(command)
    .argument("<handle|path>", "the handle, a publication's folder or a bundle")
    .option("--out <file>", "write the page to this new file")
    .option("--no-open", "only write the page; a pipe never opens it")
    .option("--wait <seconds>", "wait this long for it to arrive", Number);
  examples(command, "view HANDLE", "view HANDLE --out session.html --no-open");
  action<Flags>(command, async ({ args: [target = ""], options, context, interactive }) => {
    const { view } = await import("../../engine/operations/view.ts");
    const page = await view(
      { ...settingsOptions(options), target, out: options.out, waitSeconds: options.wait },
      context,
    );
    return { json: page, text: page.path, afterwards: interactive && options.open ? () => openPage(page) : undefined };
  });
}

async function openPage(page: { path: string; size: number }): Promise<void> {
  notice(dim(`Opening it (${size(page.size)}). If no browser comes up, open that file yourself.`));
  const { default: open } = await import("open");
  // The page is written and its path is printed, so a machine with no browser has lost nothing.
  const opener = await open(page.path).catch(() => undefined);
  opener?.on("error", () => {});
}
