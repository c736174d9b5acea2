import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createFile, jsonLines, type SessionWriter } from "../../resume/writer.ts";
import { EVENTS_FILE, sessionsFolder, WORKSPACE_FILE } from "./folders.ts";

export default {
  async write({ title, cwd, messages }, context) {
    const sessionId = randomUUID();
    const folder = join(sessionsFolder(context), sessionId);
    const timestamp = context.now().toISOString();
    const start = { sessionId, version: 1, producer: "overtoyou", copilotVersion: "0.0.0", startTime: timestamp };
    const events = [
      { type: "session.start", data: { ...start, context: { cwd } } },
      ...messages.map(({ role, text }) => ({
        type: role === "user" ? "user.message" : "assistant.message",
        data: { messageId: randomUUID(), content: text },
      })),
    ].map((event) => ({ ...event, id: randomUUID(), timestamp }));

    // The picker reads this file alone. A JSON value is a YAML value too.
    const workspace = {
      id: sessionId,
      cwd,
      name: title,
      user_named: true,
      created_at: timestamp,
      updated_at: timestamp,
    };
    const yaml = Object.entries(workspace).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
    const chained = events.map((event, index) => ({ ...event, parentId: events[index - 1]?.id ?? null }));
    await createFile(join(folder, EVENTS_FILE), jsonLines(chained));
    await createFile(join(folder, WORKSPACE_FILE), yaml.join(""));
    return { sessionId, command: ["copilot", `--resume=${sessionId}`] };
  },
} satisfies SessionWriter;
