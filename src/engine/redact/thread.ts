// Scans on a second core while the first goes on reading. This file is both ends: it loads itself as the worker.
import { on } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { detect, type TeamPattern } from "./detector.ts";
import { pageScanner, type Scans } from "./pages.ts";
import { RULES } from "./rules/index.ts";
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

/** While the first page is being read, this has V8 compile the rules' patterns, for narrow and for wide text. */
function rehearse(): void {
  const examples = RULES.flatMap(({ catches, spares }) => [...catches, ...spares]).join("\n\n");
  const narrow = Buffer.from(examples.replace(/[^\0-~]/g, "")).toString();
  for (const text of [narrow, `${narrow}→`]) detect(text, []);
}

async function serve(port: NonNullable<typeof parentPort>, teamPatterns: TeamPattern[]): Promise<void> {
  const scan = pageScanner(teamPatterns);
  const pages = on(port, "message");
  rehearse();
  for await (const [page] of pages) port.postMessage(await scan(page));
}

// A rejection here reaches the main thread as the worker's error.
if (parentPort && workerData?.scanWith) void serve(parentPort, workerData.scanWith);
