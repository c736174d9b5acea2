// Scans on a second core while the first goes on reading. This file is both ends: it loads itself as the worker.
import { on } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { TeamPattern } from "./detector.ts";
import { pageScanner, type Scans } from "./pages.ts";
import type { Page } from "./spool.ts";

/** The worker keeps nothing from one page to the next, so a small nursery serves. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12 };

export class ScanningThread {
  readonly #worker: Worker;
  readonly #answers: AsyncIterator<unknown[]>;
  /** Pages that were sent and whose scans have not been taken. */
  waiting = 0;

  constructor(teamPatterns: readonly TeamPattern[]) {
    this.#worker = new Worker(new URL(import.meta.url), {
      workerData: { scanWith: teamPatterns },
      resourceLimits: RESOURCE_LIMITS,
      execArgv: [],
    });
    this.#answers = on(this.#worker, "message");
  }

  send(page: Page): void {
    this.#worker.postMessage(page);
    this.waiting++;
  }

  /** The scans of the oldest page. */
  async take(): Promise<Scans> {
    this.waiting--;
    return (await this.#answers.next()).value[0];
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
