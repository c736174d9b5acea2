import type { Readable } from "node:stream";

export interface InputOptions {
  /** Gives up once nothing has come for this long, since some callers never close stdin. */
  quietMs: number;
  /** Stops once more than this has come. */
  maxBytes: number;
  /** Stops early once what has come is all that is wanted. */
  isEnough?(latest: Buffer, chunks: Buffer[]): boolean;
}

export function readInput(input: Readable, { quietMs, maxBytes, isEnough }: InputOptions): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = () => {
      clearTimeout(timer);
      input.destroy();
      resolve(Buffer.concat(chunks));
    };
    // On a busy machine the time can pass before stdin has been looked at once, so it gets one more look.
    const timer = setTimeout(() => {
      const seen = bytes;
      setImmediate(() => bytes === seen && finish());
    }, quietMs);
    input.on("end", finish).on("error", reject);
    input.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      timer.refresh();
      if (bytes > maxBytes || isEnough?.(chunk, chunks)) finish();
    });
  });
}
