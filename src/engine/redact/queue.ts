// A session's texts on their way to being scanned: on this thread, or on a second one if there are enough of them.
import { availableParallelism } from "node:os";
import type { Context } from "../context.ts";
import type { TeamPattern } from "./detector.ts";
import { type PageToScan, pageScanner, type Scans, TAG } from "./pages.ts";
import { surveyText } from "./scan.ts";
import type { Spool } from "./spool.ts";
import type { ScanningThread } from "./thread.ts";

/** A shorter text is quicker to survey than its survey is to send. */
const WORTH_SURVEYING = 512;

export class ScanQueue {
  readonly #texts: Spool;
  readonly #teamPatterns: readonly TeamPattern[];
  readonly #oneThreadBytes: number;
  readonly #keep: (scans: Scans) => void;
  readonly #scanHere: ReturnType<typeof pageScanner>;
  readonly #unscanned: PageToScan[] = [];
  #surveys: PageToScan["surveys"] = {};
  #thread: ScanningThread | undefined;

  /** `keep` is given the scans of each page of `texts`, in order. */
  constructor(texts: Spool, teamPatterns: readonly TeamPattern[], keep: (scans: Scans) => void, { limits }: Context) {
    this.#texts = texts;
    this.#teamPatterns = teamPatterns;
    this.#oneThreadBytes = limits.oneThreadBytes;
    this.#keep = keep;
    this.#scanHere = pageScanner(teamPatterns);
  }

  /** Starts the second thread if that many bytes are worth it. */
  async expect(bytes: number): Promise<void> {
    if (this.#thread || bytes <= this.#oneThreadBytes || availableParallelism() === 1) return;
    this.#thread = new (await import("./thread.ts")).ScanningThread(this.#teamPatterns);
  }

  add(text: string, tag: number): void {
    const number = this.#texts.add(text, tag);
    if (tag !== TAG.outline && text.length >= WORTH_SURVEYING && this.#thread?.needsHelp)
      this.#surveys[number] = surveyText(text);
    // An event's outline follows its texts, and they share a page.
    if (tag !== TAG.text && this.#texts.isFull) this.#unscanned.push(this.#endPage());
  }

  #endPage(): PageToScan {
    const surveys = this.#surveys;
    this.#surveys = {};
    return { page: this.#texts.flush(), surveys };
  }

  get hasFullPages(): boolean {
    return this.#unscanned.length > 0;
  }

  async scanFullPages(): Promise<void> {
    await this.expect(this.#texts.written);
    // Pages wait until it is known which thread scans, since each would have to compile the rules for itself.
    if (!this.#thread && this.#texts.written <= this.#oneThreadBytes) return;
    for (const page of this.#unscanned.splice(0)) {
      if (this.#thread) (await this.#thread.send(page)).forEach(this.#keep);
      else this.#keep(await this.#scanHere(page));
    }
  }

  async scanRest(): Promise<void> {
    // Beside a thread there is time for it, and it readies the rules for the Digest.
    const last = await this.#scanHere(this.#endPage());
    (await this.#thread?.rest())?.forEach(this.#keep);
    for (const page of this.#unscanned) this.#keep(await this.#scanHere(page));
    this.#keep(last);
  }

  async end(): Promise<void> {
    await this.#thread?.end();
  }
}
