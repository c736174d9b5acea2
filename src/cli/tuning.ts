// V8's defaults suit a server. These flags only steer its heuristics, so they can change while it runs. Any
// changed flag makes it turn down bytecode, ours and Node's, so each waits until the loading is over.

const LONG_RUN_MS = 400;

const setFlags = async (flags: string) => (await import("node:v8")).setFlagsFromString(flags);

/** A large session leaves much garbage and little that lives, and such a heap may grow fourfold between collections. */
export function keepHeapSmall(): void {
  setTimeout(() => setFlags("--heap-growing-percent=100"), LONG_RUN_MS).unref();
}

const FOR_SCANNING = [
  // Much code runs for a short while, so the compilers' time counts for more than the speed of what they make.
  "--max-inlined-bytecode-size-cumulative=150",
  "--no-regexp-peephole-optimization",
  // Nearly every pattern runs more than once, and would be compiled a second time.
  "--no-regexp-tier-up",
  // What was just loaded all lives, so a full collection can wait.
  "--incremental-marking-hard-trigger=90",
  // A string can lie in memory in more than four ways, and code that has met them all should stay fast.
  "--max-valid-polymorphic-map-count=10",
  // The other core is busy, and a collection would wait for it.
  "--no-parallel-scavenge",
];

/** Both of its halves together. Left alone it reaches 64 MiB, which is hardly faster. */
const YOUNG_HEAP_BYTES = 16 << 20;
const WATCH_MS = 100;

export async function tuneForScanning(): Promise<void> {
  await setFlags(FOR_SCANNING.join(" "));
  const { getHeapSpaceStatistics } = await import("node:v8");
  // Its limit is fixed when Node starts, so all that can be done is to stop it growing.
  const watch = setInterval(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
    if (!young || young.space_size < 0.75 * YOUNG_HEAP_BYTES) return;
    clearInterval(watch);
    void setFlags("--semi-space-growth-factor=1");
  }, WATCH_MS).unref();
}
