import type { Command } from "commander";
import { Failure } from "../../engine/errors.ts";
import { doctor } from "../../engine/operations/doctor.ts";
import { action, examples } from "../action.ts";
import { bold, dim, green, lines, paragraphs, red, table, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

const MARK = { ok: green("ok"), note: yellow("note"), failed: red("failed") };
const SOURCE = {
  flag: "a flag",
  environment: "the environment",
  kit: "the Kit",
  config: "the config file",
  default: "the default",
};

export default function define(command: Command): void {
  examples(storeOption(command), "doctor", "doctor --store ~/Dropbox/handoffs");
  action<StoreFlags>(command, async ({ options, context }) => {
    const { failure, ...diagnosis } = await doctor(settingsOptions(options), context);
    const { settings, folders, checks } = diagnosis;
    const settingRows = Object.entries(settings).map(([name, { value, source }]) => [
      name,
      [value, dim(`  (from ${SOURCE[source]})`)],
    ]);
    const checkRows = checks.flatMap(({ name, status, message, remedy }) => [
      [MARK[status], name, message],
      ...(remedy ? [["", "", dim(remedy)]] : []),
    ]);
    const text = paragraphs(
      lines(
        bold("Settings"),
        table([...settingRows, ["config file", folders.config], ["state folder", folders.state]], "  "),
      ),
      lines(bold("Checks"), table(checkRows, "  ")),
    );
    const summary =
      failure &&
      (options.json
        ? failure
        : new Failure(failure.code, "A check failed.", {
            remedy: "Mend what is marked above, then run `overtoyou doctor` again.",
          }));
    return { json: diagnosis, text, failure: summary };
  });
}
