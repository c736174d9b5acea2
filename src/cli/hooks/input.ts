import type { Readable } from "node:stream";

export interface InputOptions {
  /** Gives up once nothing has come for this long, since some callers never close stdin. */
  quietMs?: number | undefined;
  /** Stops early once what has come is all that is wanted. */
  isEnough?(latest: Buffer, chunks: Buffer[]): boolean;
}

export function readInput(input: Readable, { quietMs, isEnough }: InputOptions): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const finish = () => {
      clearTimeout(timer);
      input.destroy();
      resolve(Buffer.concat(chunks));
    };
    const timer = quietMs ? setTimeout(finish, quietMs) : undefined;
    input.on("end", finish).on("error", reject);
    input.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      timer?.refresh();
      if (isEnough?.(chunk, chunks)) finish();
    });
  });
}
