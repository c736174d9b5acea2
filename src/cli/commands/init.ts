import { join } from "node:path";
import type { Command } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { init } from "../../engine/operations/init.ts";
import { loadSettings, type Setting } from "../../engine/settings.ts";
import { findSyncFolders } from "../../engine/store/sync-folders.ts";
import { shellWord } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { askText, choose } from "../output/questions.ts";
import { cyan, dim, green, lines, paragraphs, table, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions } from "../settings.ts";

const STORE_NAME = "overtoyou";

export default function define(command: Command): void {
  command
    .option("--store <folder|url>", "a folder that your team's sync client shares, or a store service")
    .option("--name <name>", "the name that teammates know you by");
  examples(command, "init", "init --store ~/Dropbox/handoffs --name Ada");
  action<StoreFlags & { name?: string }>(command, async ({ options, context, interactive }) => {
    const now = await loadSettings(settingsOptions(options), context);
    const store = options.store?.trim() || (await chooseStore(now.store, interactive, context));
    const name =
      options.name ??
      (interactive ? await askText("What name do your teammates know you by?", now.name.value) : undefined);
    const result = await init({ store, name }, context);
    const overriding = context.env.OVERTOYOU_STORE && context.env.OVERTOYOU_STORE !== result.store;
    const text = paragraphs(
      lines(
        [green("Saved"), dim(` in ${result.config}`)],
        table(
          [
            ["Store", result.store],
            ["Name", result.name],
            ...(result.fingerprint ? [["Your key", result.fingerprint]] : []),
          ],
          "  ",
        ),
        Boolean(overriding) && yellow("OVERTOYOU_STORE is set to another store, and comes first while it is."),
      ),
      result.fingerprint
        ? [
            "Share that folder with your team, and have each of them choose it with ",
            cyan("overtoyou init"),
            ".\nThen run ",
            cyan("overtoyou hand-off"),
            " in a project.",
          ]
        : ["Next, sign in with ", cyan("overtoyou login"), "."],
    );
    return { json: result, text };
  });
}

async function chooseStore(current: Setting, interactive: boolean, context: Context): Promise<string> {
  const isSet = current.source !== "default";
  if (isSet && !interactive) return current.value;
  const offers = (await findSyncFolders(context)).map(({ label, root }) => ({ label, store: join(root, STORE_NAME) }));
  if (!interactive) {
    const found = offers
      .map(({ label, store }) => `\n  ${label}: --store ${shellWord(store, context.platform)}`)
      .join("");
    throw new Failure(
      "usage",
      `No store was named. ${found ? `These synced folders were found:${found}` : "No synced folder was found."}`,
      {
        remedy: "Run `overtoyou init --store FOLDER --name NAME`, or run it in a terminal to be asked.",
        details: { offers },
      },
    );
  }
  const choices = [
    ...(isSet ? [{ value: current.value, label: `As now: ${current.value}` }] : []),
    ...offers
      .filter(({ store }) => store !== current.value)
      .map(({ label, store }) => ({ value: store, label: `${label}: ${store}` })),
  ];
  const chosen =
    choices.length > 0 &&
    (await choose("Where should hand-offs go?", [
      ...choices,
      { value: "", label: "Another folder, or a store service" },
    ]));
  return (
    chosen ||
    askText(
      `${choices.length > 0 ? "" : "No synced folder was found. "}Type a folder that your team shares, or a service's URL`,
    )
  );
}
