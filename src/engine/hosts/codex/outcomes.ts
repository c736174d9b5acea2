// What a tool gave back: as the model saw it, and as the terminal showed it.
import { fileURLToPath } from "node:url";
import type { Change } from "../../transcript/events.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { shellWord } from "../../wording.ts";
import type { Call, Outcome } from "../calls.ts";
import { jsonIn } from "../excerpts.ts";
import { asInteger, asObject, asText, IMAGE_NOTE, otherArguments } from "../fields.ts";
import { changesOfDiff } from "../patch.ts";
import { textOf } from "./messages.ts";

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Process|Exit code|Original token|Total output|Script)[^\n]*\n){1,8}Output:\n?/;
const REJECTED = /^[^\n]{0,200}\brejected by user/;
const FAILED =
  /^(?:\w+ (?:verification )?failed|failed to |unsupported |aborted|execution error|Script (?:failed|error))/;

export interface CodexOutcome extends Outcome {
  rejected?: boolean;
  /** The id of a process that was still running. */
  running?: string | undefined;
}

export function outcomeOfText(text: string): CodexOutcome {
  const [header = ""] = HEADER.exec(text) ?? [];
  const body = text.slice(header.length);
  // The first shell tool, and a command in a script, give JSON. A command's own output may be JSON too.
  const wrapped = (!header || header.startsWith("Script")) && /^\s*\{/.test(body) ? asObject(jsonIn(body)) : {};
  const exit = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m.exec(header)?.[1];
  const fromShell = "metadata" in wrapped || "chunk_id" in wrapped;
  return {
    output: (fromShell ? asText(wrapped.output) : undefined) ?? body,
    exitCode: exit ? Number(exit) : asInteger(wrapped.exit_code ?? asObject(wrapped.metadata).exit_code),
    failed: FAILED.test(text),
    rejected: header
      ? header.startsWith("Script failed") && REJECTED.test(body.trim().replace("\n", " "))
      : REJECTED.test(text),
    running:
      /running with session ID (\d+)/.exec(header)?.[1] ??
      (fromShell ? asInteger(wrapped.session_id)?.toString() : undefined),
  };
}

/** The command as the model wrote it, without the shell that Codex puts around it. */
export function commandOf(words: unknown): string {
  if (!Array.isArray(words)) return asText(words) ?? "";
  if (/^(?:-l?c|-Command|\/c)$/.test(String(words.at(-2)))) return String(words.at(-1));
  return words.map((word) => shellWord(String(word), "linux")).join(" ");
}

function pathOf(location: string): string {
  try {
    return fileURLToPath(location, { windows: /^file:\/\/\/[A-Za-z]:/.test(location) });
  } catch {
    return location;
  }
}

function changesOf([path, change]: [string, unknown]): Change[] {
  const { type, content, unified_diff, move_path } = asObject(change);
  if (type === "delete") return [{ path, deleted: true }];
  if (type === "add") return [{ path, after: asText(content) }];
  return changesOfDiff(path, asText(unified_diff) ?? "", asText(move_path));
}

/** A finished tool as the terminal showed it. It has the whole output, which the model may have seen cut. */
export function displayed(item: JsonObject): { call: Omit<Call, "type" | "id">; outcome: CodexOutcome } | undefined {
  const status = { failed: item.status === "failed", rejected: item.status === "declined" };
  const output = asText(item.aggregated_output) ?? (asText(item.stdout) ?? "") + (asText(item.stderr) ?? "");
  switch (item.type) {
    case "CommandExecution":
      return {
        call: { tool: "exec_command", kind: "shell", command: commandOf(item.command) },
        outcome: { output, exitCode: asInteger(item.exit_code), ...status },
      };
    case "FileChange":
      return {
        call: { tool: "apply_patch", kind: "edit", changes: Object.entries(asObject(item.changes)).flatMap(changesOf) },
        outcome: { output, ...status },
      };
    case "ImageView":
      return {
        call: { tool: "view_image", kind: "read", path: pathOf(asText(item.path) ?? "") },
        outcome: { output: IMAGE_NOTE },
      };
    case "McpToolCall":
      return {
        call: {
          tool: `mcp__${item.server}__${item.tool}`,
          kind: "other",
          input: otherArguments(asObject(item.arguments)),
        },
        outcome: { output: asText(asObject(item.error).message) ?? textOf(asObject(item.result).content), ...status },
      };
    default:
      return undefined;
  }
}
