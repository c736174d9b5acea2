import { isObject } from "../../transcript/lines.ts";
import { type HookContract, readCommonPayload } from "../hook-contract.ts";

/** OpenCode has no hooks. Our plugin sends these payloads, and adds what we print to the system text. */
export default {
  read(payload) {
    const event = readCommonPayload(payload);
    return event && { ...event, records: Array.isArray(payload.records) ? payload.records : [] };
  },
  inject: (text) => text,
  forgetsInjected: true,

  /**
   * The shape of `opencode export`. A record is a message, the id of one that was `removed`, or news of the `session`.
   * A message that was sent twice keeps its place and its later content.
   */
  assemble(records, { id, project }) {
    const messages = new Map<unknown, unknown>();
    for (const record of records) {
      if (isObject(record.info)) messages.set(record.info.id, record);
      else messages.delete(record.removed);
    }
    const session = records.map((record) => record.session).findLast(isObject);
    return JSON.stringify({ info: { ...session, id, directory: project }, messages: [...messages.values()] }, null, 2);
  },
} satisfies HookContract;
