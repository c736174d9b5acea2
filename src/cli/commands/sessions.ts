import { type Command, Option } from "commander";
import { HOST_NAMES, type HostName } from "../../engine/hosts/names.ts";
import { sessions } from "../../engine/operations/sessions.ts";
import { age, count, oneLine } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { bold, cyan, dim, paragraphs, table } from "../output/text.ts";

/** A terminal shows this many unless asked for all. A pipe always gets all. */
const SCREENFUL = 20;

export default function define(command: Command): void {
  command
    .option("--here", "only this project's")
    .addOption(new Option("--host <host>", "only this host's").choices(HOST_NAMES))
    .option("--all", `in a terminal, show more than the newest ${SCREENFUL}`);
  examples(command, "sessions", "sessions --here --host codex");
  action<{ here?: boolean; host?: HostName; all?: boolean }>(command, async ({ options, context, interactive }) => {
    const found = await sessions(options, context);
    if (options.json) return { json: { sessions: found }, text: undefined };
    if (found.length === 0)
      return { json: {}, text: `No session was found ${options.here ? "for this project" : "on this machine"}.` };
    const shown = interactive && !options.all ? found.slice(0, SCREENFUL) : found;
    const now = context.now();
    const rows = shown.map(({ id, host, modified, cwd, title }) => [
      cyan(oneLine(id)),
      host,
      age(modified, now),
      oneLine(cwd?.split(/[\\/]/).findLast(Boolean) ?? "-", 24),
      title ? oneLine(title, interactive ? 50 : undefined) : dim("(no prompt)"),
    ]);
    const text = paragraphs(
      table([["ID", "HOST", "WHEN", "PROJECT", "TITLE"].map(bold), ...rows]),
      found.length > shown.length &&
        dim(`${count(found.length - shown.length, "older session")} not shown; add --all.`),
    );
    return { json: {}, text };
  });
}
