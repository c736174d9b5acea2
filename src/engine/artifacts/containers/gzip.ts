import { constants, createUnzip, unzipSync } from "node:zlib";
import { beside, type OpenContainer } from "./container.ts";

export default (async function* (bytes, allowance) {
  // Measured before it is held, so that a bomb costs no memory.
  let inflated = 0;
  const measuring = createUnzip({ chunkSize: 1 << 18 });
  for await (const chunk of measuring.end(bytes) as AsyncIterable<Buffer>) {
    allowance.inflate(chunk.length);
    inflated += chunk.length;
  }
  yield { bytes: unzipSync(bytes, { chunkSize: inflated + constants.Z_MIN_CHUNK }) };
  yield* beside(bytes.subarray(measuring.bytesWritten));
} satisfies OpenContainer);
