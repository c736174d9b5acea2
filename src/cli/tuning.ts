// V8's defaults suit a server. These flags only steer its heuristics, so they can change while it runs. Any
// changed flag makes it turn down bytecode, ours and Node's, so each waits until the loading is over.

const LONG_RUN_MS = 400;

const setFlags = async (flags: string) => (await import("node:v8")).setFlagsFromString(flags);

/** A large session leaves much garbage and little that lives, and such a heap may grow fourfold between collections. */
export function keepHeapSmall(): void {
  setTimeout(() => setFlags("--heap-growing-percent=100"), LONG_RUN_MS).unref();
}

const FOR_A_HAND_OFF = [
  // Much code runs for a short while, so the compilers' time counts for more than the speed of what they make.
  "--max-inlined-bytecode-size-cumulative=150",
  "--no-regexp-peephole-optimization",
  // What was just loaded all lives, so a full collection can wait.
  "--incremental-marking-hard-trigger=90",
  // A string can lie in memory in more than four ways, and code that has met them all should stay fast.
  "--max-valid-polymorphic-map-count=10",
  // The other core is busy, and a collection would wait for it.
  "--no-parallel-scavenge",
];

export const tuneForHandOff = (): Promise<void> => setFlags(FOR_A_HAND_OFF.join(" "));
