import { text } from "node:stream/consumers";
import { transcriptChunks } from "../../src/engine/transcript/writing.ts";

export const transcriptOf = (events) => text(transcriptChunks(events));
