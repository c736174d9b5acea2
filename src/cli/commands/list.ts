import type { Command } from "commander";
import { list } from "../../engine/operations/list.ts";
import type { Publication } from "../../engine/store/store.ts";
import { age, count, oneLine } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { bold, cyan, dim, green, paragraphs, red, render, type Text, table, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

/** A terminal shows this many unless asked for all. A pipe always gets all. */
const SCREENFUL = 30;
const LENGTH = { sender: 40, title: 60, shortestTitle: 12 };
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
    const rows = [["HANDLE", "FROM", "WHEN", "STATE"].map(bold), ...shown.map((publication) => row(publication, now))];
    const room = interactive ? (process.stdout.columns || 80) - widthOf(rows) : LENGTH.title;
    // In a narrow terminal the handle's slug has to stand for the title.
    if (room >= LENGTH.shortestTitle) {
      const titles = [bold("TITLE"), ...shown.map((publication) => titleOf(publication, room))];
      for (const [index, cells] of rows.entries()) cells.push(titles[index]);
    }
    const text = paragraphs(
      table(rows),
      older > 0 && dim(`${count(older, "older publication")} not shown; add --all.`),
    );
    return { json: listing, text };
  });
}

function row({ handle, sender, published, state, expires }: Publication, now: Date): Text[] {
  return [
    cyan(handle),
    oneLine(sender ?? "-", LENGTH.sender),
    published ? age(published, now) : "-",
    [COLOUR[state](state), state === "ready" && expires && dim(`, expires ${age(expires, now).replace("just ", "")}`)],
  ];
}

/** The columns that `rows` take, up to where one more would begin. */
const widthOf = (rows: Text[][]) => render(table(rows.map((cells) => [...cells, ""])), false).indexOf("\n");

const titleOf = ({ title, problem, encrypted }: Publication, room: number): Text =>
  title ? oneLine(title, room) : dim(oneLine(problem ?? (encrypted ? "(encrypted)" : "-")));
