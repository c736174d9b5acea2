import { randomUUID } from "node:crypto";
import { basename, join } from "node:path";
import type { Context } from "../../context.ts";
import { createFile, jsonLines, type SessionWriter } from "../../resume/writer.ts";
import { children } from "../files.ts";
import { OWNER_FILE, ownerOf, projectHash, projectsFolder } from "./folders.ts";

export default {
  async write({ title, cwd, messages }, context) {
    const sessionId = randomUUID();
    const now = context.now().toISOString();
    const records = [
      { sessionId, projectHash: projectHash(cwd), startTime: now, lastUpdated: now, kind: "main", summary: title },
      ...messages.map(({ role, text }) => ({
        id: randomUUID(),
        timestamp: now,
        type: role === "user" ? "user" : "gemini",
        content: [{ text }],
      })),
    ];
    const name = `session-${now.slice(0, 16).replace(":", "-")}-${sessionId.slice(0, 8)}.jsonl`;
    await createFile(join(await folderFor(cwd, context), "chats", name), jsonLines(records));
    return { sessionId, command: ["gemini", "--resume", sessionId] };
  },
} satisfies SessionWriter;

/** The project's folder of sessions. Gemini adopts a new one that names the project as its owner. */
async function folderFor(cwd: string, context: Context): Promise<string> {
  const parent = projectsFolder(context);
  const comparable = (path?: string) => (context.platform === "win32" ? path?.toLowerCase() : path);
  const owned = children(parent).find((folder) => comparable(ownerOf(folder)) === comparable(cwd));
  if (owned) return owned;
  const slug =
    basename(cwd)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "project";
  const folder = join(parent, `${slug}-${randomUUID().slice(0, 8)}`);
  await createFile(join(folder, OWNER_FILE), cwd);
  return folder;
}
