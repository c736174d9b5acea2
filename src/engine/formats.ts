// What the JSON files that outlive a release have in common: manifests, markers, tombstones, keys and pins.
import { z } from "zod";
import { Failure } from "./errors.ts";
import { decodeText } from "./text.ts";

export const FORMAT = 1;

export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);
const newerSchema = z.object({ format: z.int().gt(FORMAT) });

/** The content of a stored file, or `undefined` if it is not valid. `subject` opens the sentence that says to upgrade. */
export function parseStored<Value>(
  bytes: Uint8Array,
  schema: z.ZodType<Value, Value>,
  subject: string,
  options?: { jitless: boolean },
): Value | undefined {
  let json: unknown;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
  // `validate` stops at the first fault, where `parse` would collect millions from a hostile file.
  if (z.validate(schema, json, options)) return json;
  if (!z.validate(newerSchema, json)) return undefined;
  throw new Failure("newer-format", `${subject} has format ${json.format}, from a newer overtoyou than this one.`);
}

export const encodeStored = (content: object): Buffer =>
  Buffer.from(`${JSON.stringify({ format: FORMAT, ...content }, null, 2)}\n`);
