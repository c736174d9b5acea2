// A session's texts on their way to being scanned: on this thread, or on a second one if there are enough of them.
import { availableParallelism } from "node:os";
import type { Context } from "../context.ts";
import type { TeamPattern } from "./detector.ts";
import { type PageToScan, pageScanner, type Scans, TAG } from "./pages.ts";
import { halfScanText } from "./scan.ts";
import type { Spool } from "./spool.ts";
import type { ScanningThread } from "./thread.ts";

/** A shorter text is quicker to scan than half a scan is to send. */
const WORTH_BEGINNING = 512;

/** A prime, so that marks spread over all the slots. */
const MARKS = 32_749;

export class ScanQueue {
  readonly #texts: Spool;
  readonly #teamPatterns: readonly TeamPattern[];
  readonly #oneThreadBytes: number;
  readonly #keep: (scans: Scans) => void;
  readonly #scanHere: ReturnType<typeof pageScanner>;
  readonly #unscanned: PageToScan[] = [];
  readonly #marks = new Int32Array(MARKS);
  #halves: PageToScan["halves"] = {};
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
    const isWorthIt =
      tag !== TAG.outline && text.length >= WORTH_BEGINNING && this.#thread && !this.#seemsRepeated(text);
    if (isWorthIt && this.#thread?.needsHelp) this.#halves[number] = halfScanText(text);
    // An event's outline follows its texts, and they share a page.
    if (tag !== TAG.text && this.#texts.isFull) this.#unscanned.push(this.#endPage());
  }

  /** The thread scans no text twice. A wrong guess only leaves it the whole scan to make. */
  #seemsRepeated(text: string): boolean {
    const mark = (text.length << 14) ^ (text.charCodeAt(text.length / 2) << 7) ^ text.charCodeAt(text.length / 3);
    const slot = (mark >>> 0) % MARKS;
    const isSame = this.#marks[slot] === mark;
    this.#marks[slot] = mark;
    return isSame;
  }

  #endPage(): PageToScan {
    const halves = this.#halves;
    this.#halves = {};
    return { page: this.#texts.flush(), halves };
  }

  get hasFullPages(): boolean {
    return this.#unscanned.length > 0;
  }

  async scanFullPages(): Promise<void> {
    await this.expect(this.#texts.written);
    // Pages wait until it is known which thread scans, since each would have to compile the rules for itself.
    if (this.#thread || this.#texts.written > this.#oneThreadBytes) await this.#scanUnscanned();
  }

  async #scanUnscanned(): Promise<void> {
    for (const page of this.#unscanned.splice(0)) {
      if (this.#thread) (await this.#thread.send(page)).forEach(this.#keep);
      else this.#keep(await this.#scanHere(page));
    }
  }

  async scanRest(): Promise<void> {
    const last = this.#endPage();
    // A thread that is behind leaves time for the last page here, which readies the rules for the Digest.
    const scans = this.#thread?.needsHelp ? await this.#scanHere(last) : undefined;
    if (!scans) this.#unscanned.push(last);
    await this.#scanUnscanned();
    (await this.#thread?.rest())?.forEach(this.#keep);
    if (scans) this.#keep(scans);
  }

  async end(): Promise<void> {
    await this.#thread?.end();
  }
}
