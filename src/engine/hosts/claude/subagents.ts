import { basename, join } from "node:path";
import type { Context } from "../../context.ts";
import { readRecords } from "../../transcript/lines.ts";
import { asText } from "../fields.ts";
import { children, readSideFile, recordsIn, sideFile } from "../files.ts";
import { contentOf, textOf } from "./messages.ts";

export interface SubagentFile {
  agentId: string;
  /** Absent when it is a link or not a file. */
  file: string | undefined;
  /** Newer clients name the call that started it; for older ones its brief tells. */
  call: string | undefined;
  brief: string | undefined;
}

async function firstPrompt(file: string, context: Context): Promise<string | undefined> {
  for await (const record of readRecords(file, context)) {
    if (typeof record === "object" && record.type === "user") return textOf(contentOf(record));
  }
  return undefined;
}

export async function subagentFiles(folder: string, context: Context): Promise<SubagentFile[]> {
  const found: SubagentFile[] = [];
  for (const path of children(join(folder, "subagents"))) {
    const agentId = /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
    if (!agentId) continue;
    const file = sideFile(folder, "subagents", basename(path));
    const description = readSideFile(folder, ["subagents", `agent-${agentId}.meta.json`], context);
    const [meta] = recordsIn(description?.replaceAll("\n", " ") ?? "");
    const call = asText(meta?.toolUseId);
    found.push({ agentId, file, call, brief: file && !call ? await firstPrompt(file, context) : undefined });
  }
  return found;
}
