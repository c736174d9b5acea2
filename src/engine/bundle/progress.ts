import type { Context } from "../context.ts";
import type { Chunks } from "./hashing.ts";
import { type ListedFile, totalSize } from "./manifest.ts";

/** Gives what passes each file's content on, reporting how much of them all is done and stopping on an abort. */
export function progressOver(step: string, files: ListedFile[], context: Context) {
  const total = totalSize(files);
  let done = 0;
  return async function* (chunks: Chunks) {
    for await (const chunk of chunks) {
      context.signal?.throwIfAborted();
      done += chunk.length;
      context.progress({ step, done, total });
      yield chunk;
    }
  };
}
