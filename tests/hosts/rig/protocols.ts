// The three model protocols that the clients speak: Anthropic Messages, OpenAI Responses and Gemini.
import { randomBytes } from "node:crypto";

const newId = (prefix) => prefix + randomBytes(12).toString("hex");
const signature = () => Buffer.from(newId("scripted-signature:")).toString("base64");
const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function readPart(role, part) {
  if (typeof part === "string") return { role, kind: "text", text: part };
  if (part.type === "tool_result" || part.functionResponse) {
    return { role, kind: "result", text: asText(part.content ?? part.functionResponse) };
  }
  if (part.type === "tool_use" || part.functionCall) return { role, kind: "call", text: asText(part) };
  // Codex wraps a subagent's brief as if it were encrypted.
  const text = part.text ?? part.encrypted_content;
  if (text !== undefined && !part.thought) return { role, kind: "text", text };
  return { role, kind: part.type ?? "other", text: asText(part) };
}

function readMessage(message) {
  const parts = message.content ?? message.parts;
  const role = message.type === "agent_message" ? "user" : message.role === "model" ? "assistant" : message.role;
  if (role && parts) return [parts].flat().map((part) => readPart(role, part));
  const kind = /_output$/.test(message.type) ? "result" : /_call$/.test(message.type) ? "call" : message.type;
  return [{ role: kind === "call" ? "assistant" : "user", kind, text: asText(message) }];
}

/** A request of any protocol: `history` is `{ role, kind, text }[]`, and `text` is every string in it. */
export function readRequest(url, body) {
  const messages = [body.messages ?? body.input ?? body.contents ?? []].flat();
  const tools = [...(body.tools ?? []), ...messages.flatMap((message) => message.tools ?? [])].flatMap(
    (tool) =>
      tool.functionDeclarations?.map(({ name }) => name) ??
      tool.tools?.map(({ name }) => `${tool.name}.${name}`) ??
      tool.name ??
      tool.type,
  );
  const strings = (value) =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap((child) => strings(child));
  const model = body.model ?? /models\/([^:]+)/.exec(url)?.[1];
  return { url, body, model, tools, history: messages.flatMap(readMessage), text: strings(body).join("\n") };
}

function anthropic({ think, say, calls = [], inputTokens }, { body }) {
  const content = [
    think && { type: "thinking", thinking: think, signature: signature() },
    say && { type: "text", text: say },
    ...calls.map(({ name, args }) => ({ type: "tool_use", id: newId("toolu_"), name, input: args })),
  ].filter(Boolean);
  const usage = { input_tokens: inputTokens, output_tokens: 40 };
  const message = { id: newId("msg_"), type: "message", role: "assistant", model: body.model, usage };
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  if (!body.stream) return { ...message, content, stop_reason };

  const blockEvents = (block, index) => {
    const [empty, ...deltas] = {
      thinking: [
        { thinking: "", signature: "" },
        { type: "thinking_delta", thinking: block.thinking },
        { type: "signature_delta", signature: block.signature },
      ],
      text: [{ text: "" }, { type: "text_delta", text: block.text }],
      tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
    }[block.type];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  };
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
}

function responses({ think, say, calls = [], inputTokens }, { body }) {
  const callItem = ({ name, namespace, args }) => ({
    ...(typeof args === "string"
      ? { type: "custom_tool_call", id: newId("ctc_"), input: args }
      : { type: "function_call", id: newId("fc_"), arguments: JSON.stringify(args) }),
    call_id: newId("call_"),
    name,
    namespace,
    status: "completed",
  });
  const output = [
    think && {
      type: "reasoning",
      id: newId("rs_"),
      summary: [{ type: "summary_text", text: think }],
      encrypted_content: signature(),
    },
    say && {
      type: "message",
      id: newId("msg_"),
      role: "assistant",
      phase: calls.length > 0 ? "commentary" : "final_answer",
      content: [{ type: "output_text", text: say }],
    },
    ...calls.map(callItem),
  ].filter(Boolean);
  const response = { id: newId("resp_"), model: body.model };
  const usage = { input_tokens: inputTokens, output_tokens: 40, total_tokens: inputTokens + 40 };
  return [
    { type: "response.created", response },
    ...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
    { type: "response.completed", response: { ...response, output, usage } },
  ];
}

function gemini({ think, say, calls = [], inputTokens }, { url }) {
  const parts = [
    think && { thought: true, text: `**Thinking**\n${think}` },
    say && { text: say },
    ...calls.map(({ name, args }) => ({ functionCall: { name, args }, thoughtSignature: signature() })),
  ].filter(Boolean);
  // Gemini undoes a compaction that leaves more tokens than were reported before it.
  const promptTokenCount = inputTokens * 10;
  const reply = {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount, candidatesTokenCount: 40, totalTokenCount: promptTokenCount + 40 },
  };
  return url.includes("streamGenerate") ? [reply] : reply;
}

/** Each turns a reply into one JSON body, or into a list of server-sent events. */
export function protocolAt(url) {
  if (url.includes("/messages")) return anthropic;
  if (url.endsWith("/responses")) return responses;
  return /generateContent/i.test(url) ? gemini : undefined;
}
