import { randomUUID } from "node:crypto";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "smol-toml";
import type { Context } from "../../context.ts";
import { Failure, ifMissing } from "../../errors.ts";
import { createFile, jsonLines, type Message, type SessionWriter } from "../../resume/writer.ts";
import { OWNER_ONLY } from "../../scratch.ts";
import { decodeText } from "../../text.ts";
import { isObject } from "../../transcript/lines.ts";
import { codexHome, TITLES_FILE } from "./folders.ts";

export default {
  async write({ title, cwd, messages }, context) {
    const id = randomUUID();
    const timestamp = context.now().toISOString();
    const origin = { originator: "overtoyou", cli_version: "0.0.0", source: "cli" };
    const records = [
      { type: "session_meta", payload: { id, timestamp, cwd, ...origin, model_provider: await ownProvider(context) } },
      ...messages.flatMap(recordsOf),
    ];
    const day = timestamp.slice(0, 10).split("-");
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`;
    const home = codexHome(context);
    await createFile(
      join(home, "sessions", ...day, name),
      jsonLines(records.map((record) => ({ timestamp, ...record }))),
    );
    const titleLine = jsonLines([{ id, thread_name: title, updated_at: timestamp }]);
    await appendFile(join(home, TITLES_FILE), titleLine, { mode: OWNER_ONLY.file });
    return { sessionId: id, command: ["codex", "resume", id] };
  },
} satisfies SessionWriter;

/** The model is sent the first record, and the terminal shows the second. */
function recordsOf({ role, text }: Message): object[] {
  const [speaker, part] = role === "user" ? ["user", "input_text"] : ["assistant", "output_text"];
  return [
    { type: "response_item", payload: { type: "message", role: speaker, content: [{ type: part, text }] } },
    { type: "event_msg", payload: { type: `${role}_message`, message: text } },
  ];
}

/** Codex continues a session only with the provider that the session names. */
async function ownProvider(context: Context): Promise<string> {
  const file = join(codexHome(context), "config.toml");
  const bytes = await readFile(file).catch(ifMissing);
  try {
    const config = bytes ? parse(decodeText(bytes)) : {};
    const profile = isObject(config.profiles) ? config.profiles[String(config.profile)] : undefined;
    return String((isObject(profile) ? profile.model_provider : undefined) ?? config.model_provider ?? "openai");
  } catch {
    throw new Failure("bad-host-settings", `${file} is not valid TOML, so your model provider is not known.`);
  }
}
