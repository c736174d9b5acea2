import { extract } from "tar-stream";
import type { OpenContainer } from "./container.ts";

/** The library's types do not list this option. */
const OLD_FORMATS_TOO: object = { allowUnknownFormat: true };

export default (async function* (bytes, allowance) {
  const entries = extract(OLD_FORMATS_TOO);
  entries.end(bytes);
  for await (const entry of entries) {
    allowance.member();
    const { name, type, size } = entry.header;
    // tar-stream would wait for ever on the body of either.
    if (!Number.isSafeInteger(size) || (type === "directory" && size !== 0)) throw new Error("bad header");
    const chunks: Buffer[] = [];
    for await (const chunk of entry) chunks.push(chunk as Buffer);
    if (chunks.length > 0) yield { name, bytes: chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks) };
  }
} satisfies OpenContainer);
