import { createReadStream } from "node:fs";
import type { Context } from "../engine/context.ts";
import { Failure, systemCode } from "../engine/errors.ts";
import { typedPath } from "../engine/settings.ts";
import { decodeText } from "../engine/text.ts";
import { size } from "../engine/wording.ts";

/** The text of a note in a file, or on stdin for "-". */
export async function readNote(path: string, context: Context): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(typedPath(path, context))) {
      chunks.push(chunk);
      bytes += chunk.length;
      // Twice the limit, since a UTF-16 file takes that much. The engine applies the limit itself.
      if (bytes > 2 * context.limits.noteBytes) {
        throw new Failure("past-limit", `The note is longer than ${size(context.limits.noteBytes)}.`, {
          remedy: "Shorten it.",
        });
      }
    }
  } catch (error) {
    if (!systemCode(error)) throw error;
    const cause = systemCode(error) === "ENOENT" ? "is not there" : `could not be read (${systemCode(error)})`;
    throw new Failure("file-not-found", `The note's file, ${path}, ${cause}.`);
  }
  return decodeText(Buffer.concat(chunks));
}
