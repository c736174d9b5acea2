import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../context.ts";

/**
 * Hosts write their files in arrears, so one can call us before what it has told us of is on disk. This looks again
 * after each pause, until `isWritten` or the limit, and gives what it last saw.
 */
export async function onceWritten<Seen>(
  look: () => Seen | Promise<Seen>,
  isWritten: (seen: Seen, before: Seen | undefined) => unknown,
  { limits }: Context,
): Promise<Seen> {
  let before: Seen | undefined;
  for (let waited = 0; ; waited += limits.hostQuietMs) {
    const seen = await look();
    if (isWritten(seen, before) || waited >= limits.hostWriteMs) return seen;
    before = seen;
    await sleep(limits.hostQuietMs);
  }
}
