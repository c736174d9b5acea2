// The allow-list: which of a session's events become items.
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { INTERRUPTED, noticed, placed, spoken, typed } from "../calls.ts";
import { asObject, asObjects, asText, IMAGE_NOTE, stringsOf } from "../fields.ts";
import { Tools } from "./tools.ts";

/** Families of events that are known, and not part of the conversation. Any other is counted as not understood. */
const BOOKKEEPING =
  /^(?:(?:session|model|permission|subagent|mcp|tool_search|external_tool|human_response)\.|assistant\.(?:turn|fusion)_)/;

/** Copilot also sends skills, and its own nudges, in the user's role. */
export const typedText = ({ type, data, agentId }: JsonObject): string | undefined => {
  const { content, source = "user", isAutopilotContinuation } = asObject(data);
  return type === "user.message" && (agentId || source === "user") && !isAutopilotContinuation
    ? asText(content)
    : undefined;
};

const isImage = ({ mimeType, path }: JsonObject) =>
  /^image\/|\.(?:png|jpe?g|gif|webp)$/i.test(String(mimeType ?? path));

export class Conversation {
  readonly #tools: Tools;
  /** The call that started each subagent. Their events are mixed in with the session's own. */
  readonly #subagents = new Map<unknown, string | undefined>();

  constructor(context: Context) {
    this.#tools = new Tools(context);
  }

  read(record: JsonObject): Item[] {
    const data = asObject(record.data);
    if (record.type === "subagent.started" && record.agentId)
      this.#subagents.set(record.agentId, asText(data.toolCallId));
    const subagent = asText(data.parentToolCallId) ?? this.#subagents.get(record.agentId) ?? asText(record.agentId);
    const items = record.type === "tool.execution_complete" ? this.#tools.result(data) : this.#items(record, data);
    return placed(items, asText(record.timestamp), subagent);
  }

  #items(record: JsonObject, data: JsonObject): Item[] {
    switch (record.type) {
      case "user.message":
        return heard(record, data);
      case "assistant.message":
        return [
          { unsent: asText(data.reasoningText) ?? "" },
          ...spoken(asText(data.content)),
          ...asObjects(data.toolRequests).flatMap((request) => this.#call(request, request.name)),
        ];
      // A command that the user ran has no request of the model's before it.
      case "tool.user_requested":
      case "tool.execution_start":
        return this.#call(data, data.toolName);
      case "session.compaction_complete":
        return data.success === false ? [] : [{ event: { type: "compaction", summary: asText(data.summaryContent) } }];
      case "session.start":
      case "session.resume":
      case "session.context_changed": {
        const branch = asText(data.branch ?? asObject(data.context).branch);
        return branch ? [{ branch }] : [];
      }
      case "abort":
        return noticed(INTERRUPTED);
      case "session.error":
        return noticed(asText(data.message));
      case "system.notification":
        // One kind of these quotes an instruction file.
        return /^(?:agent|shell)_/.test(String(asObject(data.kind).type))
          ? noticed(
              asText(data.content)
                ?.replace(/<\/?system_notification>/g, "")
                .trim(),
            )
          : [{ unsent: stringsOf(data) }];
      default:
        if (BOOKKEEPING.test(String(record.type))) return [];
        return /^(?:system\.message$|assistant\.reasoning$|hook\.|skill\.)/.test(String(record.type))
          ? [{ unsent: stringsOf(data.content ?? data.output) }]
          : [{ skipped: "unknown" }, { unsent: stringsOf(data) }];
    }
  }

  #call({ toolCallId, arguments: given }: JsonObject, name: unknown): Item[] {
    return this.#tools.call(asText(toolCallId) ?? "", asText(name) ?? "", given);
  }
}

function heard(record: JsonObject, data: JsonObject): Item[] {
  const text = typedText(record);
  const sent: Item = { unsent: asText(data.transformedContent ?? data.content) ?? "" };
  if (text === undefined) return [sent];
  const images = asObjects(data.attachments).filter(isImage);
  return [
    sent,
    ...images.map((): Item => ({ skipped: "image" })),
    ...typed([...images.map(() => IMAGE_NOTE), text].join("\n"), data.delivery === "steering" ? "mid-turn" : undefined),
  ];
}
