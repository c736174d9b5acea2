// Scans on a second core while the first goes on reading. This file is both ends: it loads itself as the worker.
import { on } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { TeamPattern } from "./detector.ts";
import { type PageToScan, pageScanner, type Scans } from "./pages.ts";

/** The worker keeps nothing from one page to the next, so a small nursery serves. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12 };

/**
 * How many pages the thread may be behind before this one helps it, and before this one waits. The wait is a long one,
 * since each waking costs both threads time.
 */
const BEHIND = { helped: 4, most: 16, resumed: 8 };

export class ScanningThread {
  readonly #worker: Worker;
  readonly #answers: AsyncIterator<unknown[]>;
  #sent = 0;
  #answered = 0;
  #taken = 0;

  constructor(teamPatterns: readonly TeamPattern[]) {
    this.#worker = new Worker(import.meta.filename, {
      workerData: { scanWith: teamPatterns },
      resourceLimits: RESOURCE_LIMITS,
      execArgv: [],
    });
    this.#answers = on(this.#worker, "message");
    this.#worker.on("message", () => this.#answered++);
  }

  get needsHelp(): boolean {
    return this.#sent - this.#answered >= BEHIND.helped;
  }

  /** Returns the scans of those earlier pages that are ready, in order. */
  send(page: PageToScan): Promise<Scans[]> {
    this.#worker.postMessage(page);
    return this.#take(++this.#sent - this.#answered > BEHIND.most ? this.#sent - BEHIND.resumed : this.#answered);
  }

  /** The scans of all other pages. */
  rest(): Promise<Scans[]> {
    return this.#take(this.#sent);
  }

  async #take(upTo: number): Promise<Scans[]> {
    const scans: Scans[] = [];
    for (; this.#taken < upTo; this.#taken++) scans.push((await this.#answers.next()).value[0]);
    return scans;
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }
}

async function serve(port: NonNullable<typeof parentPort>, teamPatterns: TeamPattern[]): Promise<void> {
  const scan = pageScanner(teamPatterns);
  for await (const [page] of on(port, "message")) port.postMessage(await scan(page));
}

// A rejection here reaches the main thread as the worker's error.
if (parentPort && workerData?.scanWith) void serve(parentPort, workerData.scanWith);
