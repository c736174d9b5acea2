// Shortcuts through lines in the client's own layout. Any other line is parsed whole, to the same effect.
import type { Context } from "../../context.ts";
import { type JsonObject, parseRecord } from "../../transcript/lines.ts";
import { asObject } from "../fields.ts";
import type { TreeRecord } from "./tree.ts";

const OPENING =
  /^\{"parentUuid":"([\w-]+)","isSidechain":(true|false),([^{]*)(?:("type":"progress","data":\{)|"message":\{(?:("role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result"))|[^{[]*"role":"assistant"))/;
const OPENING_BYTES = 640;
// Inside a string a quote is escaped, so these match keys alone.
const UUID_KEY = Buffer.from('"uuid":"');
const DETAILS_KEY = Buffer.from(',"toolUseResult":');
const QUOTE = 34;
/** A shorter line is quicker to parse than to cut. */
const WORTH_CUTTING = 2048;

const openingOf = (line: Buffer) => OPENING.exec(line.toString("latin1", 0, OPENING_BYTES));

/** Where a reply, a tool's result or a report of progress stands in the tree. */
export function placeOf(line: Buffer): (TreeRecord & { sidechain: boolean }) | undefined {
  const [, parent, sidechain, envelope, isProgress, isResult] = openingOf(line) ?? [];
  if (!parent) return undefined;
  // A tool's arguments come before a reply's own id, and its details after a result's. Either may have such a key.
  const key = isResult || envelope?.includes('"uuid"') ? line.indexOf(UUID_KEY) : line.lastIndexOf(UUID_KEY);
  if (key < 0) return undefined;
  const start = key + UUID_KEY.length;
  const uuid = line.toString("utf8", start, line.indexOf(QUOTE, start));
  return { uuid, parent, role: isResult ? "result" : isProgress ? "other" : "reply", sidechain: sidechain === "true" };
}

/** The client stores each result twice. Its own copy, two fifths of a session's bytes, is parsed only if it is asked for. */
export function withLazyDetails(line: Buffer | undefined, context: Context): JsonObject | undefined {
  const cut = line && line.length > WORTH_CUTTING && openingOf(line)?.[5] ? line.indexOf(DETAILS_KEY) : -1;
  if (!line || cut < 0) return undefined;
  // Closing the record in place spares a copy of it.
  line.write("}", cut);
  const record = parseRecord(line.subarray(0, cut + 1), context);
  line.write(",", cut);
  if (typeof record !== "object" || record.type !== "user" || !record.timestamp) return undefined;
  record.toolUseResult = () => asObject(parseRecord(line, context)).toolUseResult;
  return record;
}

export const detailsOf = ({ toolUseResult }: JsonObject): JsonObject =>
  asObject(typeof toolUseResult === "function" ? toolUseResult() : toolUseResult);
