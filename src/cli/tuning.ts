// V8's defaults suit a server. These flags only steer its heuristics, so they can change while it runs. Any
// changed flag makes it turn down bytecode, ours and Node's, so each waits until the loading is over.

const LONG_RUN_MS = 400;

const setFlags = async (flags: string) => (await import("node:v8")).setFlagsFromString(flags);

/** A large session leaves much garbage and little that lives, and such a heap may grow fourfold between collections. */
export function keepHeapSmall(): void {
  setTimeout(() => setFlags("--heap-growing-percent=100"), LONG_RUN_MS).unref();
}

/** Much code runs for a short while, so the compilers' time counts for more than the speed of what they make. */
export const compileQuickly = (): Promise<void> =>
  setFlags("--max-inlined-bytecode-size-cumulative=150 --no-regexp-peephole-optimization");
