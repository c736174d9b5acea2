// Scans on a second core while the first goes on reading. This file is both ends: it loads itself as the worker.
import { on } from "node:events";
import { deserialize } from "node:v8";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { batchScanner, type Scans } from "./batches.ts";
import type { TeamPattern } from "./detector.ts";

/** The worker keeps nothing from one batch to the next, so a small nursery serves. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12 };

export class ScanningThread {
  readonly #worker: Worker;
  readonly #answers: AsyncIterator<unknown[]>;
  /** Batches that were sent and whose scans have not been taken. */
  waiting = 0;

  constructor(teamPatterns: readonly TeamPattern[]) {
    this.#worker = new Worker(new URL(import.meta.url), {
      workerData: { scanWith: teamPatterns },
      resourceLimits: RESOURCE_LIMITS,
      execArgv: [],
    });
    this.#answers = on(this.#worker, "message");
  }

  /** Takes the bytes of a serialised batch away from the caller. */
  send(batch: Buffer): void {
    this.#worker.postMessage(batch, [batch.buffer as ArrayBuffer]);
    this.waiting++;
  }

  /** The scans of the oldest batch. */
  async take(): Promise<Scans> {
    this.waiting--;
    return (await this.#answers.next()).value[0];
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }
}

async function serve(port: NonNullable<typeof parentPort>, teamPatterns: TeamPattern[]): Promise<void> {
  const scan = batchScanner(teamPatterns);
  for await (const [batch] of on(port, "message")) port.postMessage(await scan(deserialize(batch)));
}

// A rejection here reaches the main thread as the worker's error.
if (parentPort && workerData?.scanWith) void serve(parentPort, workerData.scanWith);
