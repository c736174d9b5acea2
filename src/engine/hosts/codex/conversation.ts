// The allow-list: which of a thread's records become items.
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { callOf, INTERRUPTED, noticed, resultOf, spoken, typed, verdictOf } from "../calls.ts";
import { splitOff } from "../excerpts.ts";
import { asObject, asObjects, asText, stringsOf } from "../fields.ts";
import { isImage, looksLikeHarness, responseItemIn, textOf, typedText } from "./messages.ts";
import { Tools } from "./tools.ts";

/** Known, and not part of the conversation. Any other kind is counted as not understood. */
const BOOKKEEPING =
  /^(?:session_meta|turn_context|world_state|token_usage_record|inter_agent_communication(?:_metadata)?|additional_tools|ghost_snapshot|(?:context_)?compaction(?:_summary)?|tool_search_(?:call|output))$/;
const SUMMARY_PREFACE = /^Another language model started to solve this problem[^\n]*\n/;
const AGENT_ENVELOPE = /^Message Type: [\s\S]{0,1024}?\nPayload:\n/;
/** What the terminal sends when the user accepts a plan. */
const PLAN_ACCEPTED = "Implement the plan.";

/** What the model saw or wrote in a record that does not travel. */
export function unsentText(record: JsonObject): string {
  const { content, summary, output, input, arguments: given } = responseItemIn(record) ?? {};
  return [content, summary, output, input, given].map(textOf).filter(Boolean).join("\n");
}

export class Conversation {
  readonly #tools = new Tools();
  /** In a turn that has had its prompt, another one was typed while the agent worked. */
  #turn: "none" | "started" | "prompted" = "none";
  #planAwaits = false;

  read(record: JsonObject): Item[] {
    const payload = asObject(record.payload);
    if (record.type === "event_msg") return this.#terminalEvent(payload);
    if (record.type === "compacted") {
      return [
        { event: { type: "compaction", summary: asText(payload.message)?.replace(SUMMARY_PREFACE, "") || undefined } },
      ];
    }
    // The summary is told by the `compacted` record that follows.
    if (asObject(record.metadata).compaction_output) return [{ unsent: unsentText(record) }];
    const item = responseItemIn(record);
    switch (item?.type) {
      case "message":
        return item.role === "assistant" ? this.#said(textOf(item.content)) : this.#heard(item);
      case "reasoning":
        return [{ unsent: unsentText(record) }];
      case "agent_message":
        return noticed(textOf(item.content).replace(AGENT_ENVELOPE, "").trim());
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call":
        return this.#tools.call(item);
      case "function_call_output":
      case "custom_tool_call_output":
        return this.#tools.output(item);
      case "web_search_call":
        return [{ event: callOf({}, "web", "web_search", asObject(item.action)) }, resultOf("web", { output: "" })];
      case "image_generation_call":
        return [{ skipped: "image" }];
      default: {
        const type = asText(item?.type ?? record.type);
        const known = type ? BOOKKEEPING.test(type) : "record_type" in record || "instructions" in record;
        return known ? [] : [{ skipped: "unknown" }, { unsent: stringsOf(record) }];
      }
    }
  }

  /** Most of these repeat the model's history for display. */
  #terminalEvent(event: JsonObject): Item[] {
    switch (event.type) {
      case "item_completed":
        return this.#tools.shown(asObject(event.item));
      case "task_started":
        this.#turn = "started";
        return [];
      case "task_complete":
      case "turn_aborted":
        this.#turn = "none";
        return event.reason === "interrupted" ? noticed(INTERRUPTED) : [];
      case "user_message": {
        // Only this tells a typed prompt that looks like the harness's own text from the real thing.
        const text = asText(event.message) ?? "";
        return looksLikeHarness(text) && (event.kind ?? "plain") === "plain" ? this.#prompt(text) : [];
      }
      default:
        return [];
    }
  }

  #heard(message: JsonObject): Item[] {
    const whole = textOf(message.content);
    const text = typedText(message);
    const images = asObjects(message.content).flatMap((part): Item[] => (isImage(part) ? [{ skipped: "image" }] : []));
    return [...images, { unsent: text === whole ? "" : whole }, ...(text ? this.#prompt(text) : [])];
  }

  #prompt(text: string): Item[] {
    const verdict = this.#planAwaits && text === PLAN_ACCEPTED ? verdictOf(true) : [];
    const via = this.#turn === "prompted" ? "mid-turn" : undefined;
    if (this.#turn === "started") this.#turn = "prompted";
    this.#planAwaits = false;
    return [...verdict, ...typed(text, via)];
  }

  #said(text: string): Item[] {
    const { own, added: plan } = splitOff(text, "<proposed_plan>", "</proposed_plan>");
    this.#planAwaits ||= plan !== "";
    return plan ? [...spoken(own), { event: { type: "plan", text: plan.trim() } }] : spoken(own);
  }
}
