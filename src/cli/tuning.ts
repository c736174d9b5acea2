// V8's defaults suit a server. These two flags only steer its heuristics, so they can change while it runs. Any
// changed flag makes it turn down bytecode, ours and Node's, so each waits until the loading is over.

const LONG_RUN_MS = 400;

const setFlag = async (flag: string) => (await import("node:v8")).setFlagsFromString(flag);

/** A large session leaves much garbage and little that lives, and such a heap may grow fourfold between collections. */
export function keepHeapSmall(): void {
  setTimeout(() => setFlag("--heap-growing-percent=100"), LONG_RUN_MS).unref();
}

/** Much code runs for a short while, so the compiler's time counts for more than the speed of what it makes. */
export const compileQuickly = (): Promise<void> => setFlag("--max-inlined-bytecode-size-cumulative=150");
