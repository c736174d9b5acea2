import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createFile, jsonLines, type SessionWriter } from "../../resume/writer.ts";
import { configFolder, projectSlug } from "./storage.ts";

export default {
  async write({ title, cwd, messages }, context) {
    // Cowork reads its list of sessions only as it starts, and has no command that resumes one.
    if (context.env.CLAUDE_CODE_IS_COWORK) return undefined;
    const sessionId = randomUUID();
    const timestamp = context.now().toISOString();
    // A message names no model, since Claude Code would go on with it.
    const records = messages
      .map(({ role, text }) =>
        role === "user" ? { role, content: text } : { role: "assistant", content: [{ type: "text", text }] },
      )
      .map((message) => ({ type: message.role, uuid: randomUUID(), sessionId, cwd, timestamp, message }));
    const chained = records.map((record, index) => ({ parentUuid: records[index - 1]?.uuid ?? null, ...record }));
    const project = (context.env.CLAUDE_CONFIG_DIR && context.env.CLAUDE_CODE_PROJECT_DIR_NAME) || projectSlug(cwd);
    await createFile(
      join(configFolder(context), "projects", project, `${sessionId}.jsonl`),
      jsonLines([...chained, { type: "custom-title", customTitle: title, sessionId }]),
    );
    return { sessionId, command: ["claude", "--resume", sessionId] };
  },
} satisfies SessionWriter;
