import { constants, createUnzip, unzipSync } from "node:zlib";
import type { OpenContainer } from "./container.ts";

export default (async function* (bytes, allowance) {
  // Measured before it is held, so that a bomb costs no memory.
  let inflated = 0;
  for await (const chunk of createUnzip({ chunkSize: 1 << 18 }).end(bytes) as AsyncIterable<Buffer>) {
    allowance.inflate(chunk.length);
    inflated += chunk.length;
  }
  yield { bytes: unzipSync(bytes, { chunkSize: inflated + constants.Z_MIN_CHUNK }) };
} satisfies OpenContainer);
