import { isObject } from "../../transcript/lines.ts";
import { type HookContract, readCommonPayload } from "../hook-contract.ts";

/** OpenCode has no hooks. Our plugin sends these payloads, and adds what we print to the system text. */
export default {
  read(payload) {
    const event = readCommonPayload(payload);
    return event && { ...event, records: Array.isArray(payload.messages) ? payload.messages : [] };
  },
  inject: (text) => text,
  forgetsInjected: true,

  /** The shape of `opencode export`. A message that was sent twice keeps its place and its later content. */
  assemble(records, { id, project }) {
    const messages = new Map(records.map((message) => [isObject(message.info) && message.info.id, message]));
    return JSON.stringify({ info: { id, directory: project }, messages: [...messages.values()] }, null, 2);
  },
} satisfies HookContract;
