// Sessions of any host, and what its reader makes of them.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { chooseSession } from "../../src/engine/hosts/choose.ts";
import { eventSchema } from "../../src/engine/transcript/events.ts";
import { filesUnder, fixture, sandbox } from "./sandbox.ts";

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Copies a recorded scenario into a person's home, changing each file's text on the way. */
export function installScenario(box, person, host, scenario, change = (text) => text) {
  const source = fixture("sessions", host, scenario);
  return filesUnder(source).map((file) =>
    box.write(join(person.name, relative(source, file)), change(readFileSync(file, "utf8"), file)),
  );
}

/** All that a reader yields for a session, by kind. Each event is checked against the schema, and given without its time. */
export async function readSession(session, context) {
  const opened = await chooseSession({ session }, context);
  const read = { ...opened, events: [], unsent: "", skipped: {} };
  const items = [];
  for await (const batch of opened.items()) items.push(...batch);
  for (const item of items) {
    if (item.event) {
      const { turn, at, ...event } = eventSchema.parse(JSON.parse(JSON.stringify({ ...item.event, turn: 0 })));
      read.events.push(event);
    } else if (item.skipped) read.skipped[item.skipped] = (read.skipped[item.skipped] ?? 0) + 1;
    else if ("unsent" in item) read.unsent += `${item.unsent}\n`;
    else Object.assign(read, item);
  }
  return read;
}

/** Reads records, or the text of a whole file, as a session that the user named. */
export function readWritten(content, options) {
  const box = sandbox();
  const file = box.write("session.jsonl", typeof content === "string" ? content : asLines(content));
  return readSession(file, box.person("ada").context(options));
}

export const textsOf = ({ events }, type) => events.filter((event) => event.type === type).map(({ text }) => text);
