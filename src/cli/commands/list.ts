import type { Command } from "commander";
import { list } from "../../engine/operations/list.ts";
import type { Publication } from "../../engine/store/store.ts";
import { age, count, oneLine } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { bold, cyan, dim, green, paragraphs, red, type Text, table, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

/** A terminal shows this many unless asked for all. A pipe always gets all. */
const SCREENFUL = 30;
const LENGTH = { sender: 40, title: 60 };
const COLOUR = { ready: green, arriving: yellow, damaged: red, withdrawn: dim, expired: dim };

export default function define(command: Command): void {
  storeOption(command).option("--all", `in a terminal, show more than the newest ${SCREENFUL}`);
  examples(command, "list", "list | grep -i retry", "list --json");
  action<StoreFlags & { all?: boolean }>(command, async ({ options, context, interactive }) => {
    const listing = await list(settingsOptions(options), context);
    const { store, publications } = listing;
    if (options.json) return { json: listing, text: undefined };
    if (publications.length === 0) return { json: listing, text: `Nothing has been handed off through ${store}.` };
    const shown = interactive && !options.all ? publications.slice(0, SCREENFUL) : publications;
    const older = publications.length - shown.length;
    const now = context.now();
    const heading = ["HANDLE", "FROM", "WHEN", "STATE", "TITLE"].map(bold);
    const text = paragraphs(
      table([heading, ...shown.map((publication) => row(publication, now))]),
      older > 0 && dim(`${count(older, "older publication")} not shown; add --all.`),
    );
    return { json: listing, text };
  });
}

function row(publication: Publication, now: Date): Text[] {
  const { handle, sender, published, state, expires, encrypted, title, problem } = publication;
  return [
    cyan(handle),
    oneLine(sender ?? "-", LENGTH.sender),
    published ? age(published, now) : "-",
    [COLOUR[state](state), state === "ready" && expires && dim(`, expires ${age(expires, now).replace("just ", "")}`)],
    title ? oneLine(title, LENGTH.title) : dim(oneLine(problem ?? (encrypted ? "(encrypted)" : "-"))),
  ];
}
