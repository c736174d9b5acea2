// Changes that were made and then undone, with what the agent said around them.
import { REASON, RETREAT } from "../cues.ts";
import { bounded, pushLatest, thin } from "./bounds.ts";
import { difference, type Passage, replaces, reverses } from "./edits.ts";
import type { Files } from "./files.ts";
import type { Effect } from "./shell.ts";
import { isSummary, type Judgement, type Statement } from "./statements.ts";

export type Undoing =
  { by: "command"; command: string } | { by: "edit" | "rewrite" | "replacement" | "removal" | "rejection" };

export interface Attempt {
  turn: number;
  paths: string[];
  /** What the agent said as it began. */
  intent?: string | undefined;
  change?: { removed: string; added: string } | undefined;
  undoing: Undoing;
  reason?: string | undefined;
  checkFailed: boolean;
}

interface Edit extends Passage {
  path: string;
  turn: number;
  intent: Statement | undefined;
  /** How many edits, statements and failed checks had come by then. */
  number: number;
  statements: number;
  failures: number;
}

interface Undone {
  edits: Edit[];
  undoing: Undoing;
  checkFailed: boolean;
  before: Statement[];
  after: Statement[];
}

const KEPT = { files: 100, editsOfFile: 8, editsOfAttempt: 24, attempts: 60, recent: 12, passage: 3000, command: 200 };
const ENOUGH_REASON = 60;

export class Attempts {
  readonly #files: Files;
  readonly #standing = new Map<string, Edit[]>();
  #committed: Edit[] = [];
  readonly #stashes: (Undone | undefined)[] = [];
  #undone: Undone[] = [];
  /** Those that still wait for what the agent says next. */
  #fresh: Undone[] = [];
  readonly #recent: Statement[] = [];
  #intent: Statement | undefined;
  #edits = 0;
  #failures = 0;

  constructor(files: Files) {
    this.#files = files;
  }

  said(statement: Statement): void {
    pushLatest(this.#recent, statement, KEPT.recent);
    this.#intent = statement;
    for (const undone of this.#fresh) undone.after.push(statement);
    if (this.#fresh.length > 0) this.#fresh = this.#fresh.filter(({ after }) => after.length < 2);
  }

  prompted(): void {
    this.#intent = undefined;
    this.#fresh = [];
  }

  checkFailed(): void {
    this.#failures++;
  }

  rejected(path: string, passage: Passage, turn: number): void {
    this.#record([this.#edit(path, passage, turn)], { by: "rejection" });
  }

  edited(path: string, passage: Passage, turn: number): void {
    const earlier = this.#standing.get(path) ?? [];
    const reversed = earlier.findLast((each) => reverses(passage, each));
    if (reversed) {
      const whole = isWhole(passage);
      this.#undo(whole ? earlier : [reversed], { by: whole ? "rewrite" : "edit" });
      return;
    }
    const replaced = earlier.filter((each) => each.failures < this.#failures && replaces(passage, each));
    this.#fresh = [];
    this.#undo(replaced, { by: isWhole(passage) ? "rewrite" : "replacement" });
    this.#stand(this.#edit(path, passage, turn));
  }

  removed(paths: string[], undoing: Undoing = { by: "removal" }): void {
    this.#undo(this.#under(paths), undoing);
  }

  commanded(effect: Effect, command: string): void {
    const undoing = { by: "command", command: bounded(command, KEPT.command) } as const;
    const all = () => [...this.#standing.values()].flat();
    if (effect.does === "remove") this.removed(effect.paths);
    else if (effect.does === "restore") this.removed(effect.paths, undoing);
    else if (effect.does === "discard") this.#undo(all(), undoing);
    else if (effect.does === "clean") this.#undo(all().filter(isWhole), undoing);
    else if (effect.does === "uncommit") this.#undo(this.#committed.splice(0), undoing);
    else if (effect.does === "stash") pushLatest(this.#stashes, this.#undo(all(), undoing, false), KEPT.recent);
    else if (effect.does === "unstash") this.#redo(this.#stashes.pop());
    else if (effect.does === "commit") {
      this.#committed = all();
      this.#standing.clear();
    }
  }

  #redo(undone: Undone | undefined): void {
    this.#undone = this.#undone.filter((each) => each !== undone);
    for (const edit of undone?.edits ?? []) this.#stand(edit);
  }

  #edit(path: string, { before, after }: Passage, turn: number): Edit {
    return {
      path,
      turn,
      before: before && bounded(before, KEPT.passage),
      after: after && bounded(after, KEPT.passage),
      intent: this.#intent,
      number: ++this.#edits,
      statements: this.#recent.at(-1)?.number ?? 0,
      failures: this.#failures,
    };
  }

  #stand(edit: Edit): void {
    this.#files.use(edit.path).edits++;
    thin(this.#standing, KEPT.files, (edits) => edits.at(-1)?.number ?? 0);
    const edits = this.#standing.get(edit.path) ?? [];
    pushLatest(edits, edit, KEPT.editsOfFile);
    this.#standing.set(edit.path, edits);
  }

  /** A command may name a folder or a pattern, and may run in a subfolder. */
  #under(names: string[]): Edit[] {
    const covers = (name: string, path: string) => {
      const [start = "", ...rest] = name.replace(/\/$/, "").split("*");
      if (rest.length > 0) return path.startsWith(start) && path.endsWith(rest.at(-1) ?? "");
      return `/${path}/`.includes(`/${start}/`) && (path.startsWith(start) || /[./]/.test(start));
    };
    return [...this.#standing].flatMap(([path, edits]) => (names.some((name) => covers(name, path)) ? edits : []));
  }

  #undo(edits: Edit[], undoing: Undoing, merge = true): Undone | undefined {
    if (edits.length === 0) return undefined;
    for (const edit of edits) {
      const use = this.#files.use(edit.path);
      use.edits = Math.max(0, use.edits - 1);
      this.#standing.set(edit.path, this.#standing.get(edit.path)?.filter((each) => each !== edit) ?? []);
    }
    // Several steps with no word between them undo one attempt.
    const last = this.#fresh.at(-1);
    if (!merge || !last || last.after.length > 0 || last.undoing.by === "rejection")
      return this.#record(edits, undoing);
    last.edits = [...last.edits, ...edits].slice(-KEPT.editsOfAttempt);
    return last;
  }

  #record(all: Edit[], undoing: Undoing): Undone {
    const edits = all.toSorted((a, b) => a.number - b.number).slice(-KEPT.editsOfAttempt);
    const since = edits.at(-1)?.statements ?? 0;
    const undone = {
      edits,
      undoing,
      checkFailed: edits.some(({ failures }) => failures < this.#failures),
      before: this.#recent.filter(({ number }) => number > since),
      after: [],
    };
    // Mending an edit is far more common than undoing one, and must not crowd that out.
    if (this.#undone.push(undone) > KEPT.attempts) {
      this.#undone.splice(
        Math.max(
          0,
          this.#undone.findIndex(({ undoing }) => undoing.by === "replacement"),
        ),
        1,
      );
    }
    pushLatest(this.#fresh, undone, KEPT.recent);
    return undone;
  }

  /** Adds to `shown` each statement that an attempt quotes whole. */
  finish(judgement: Judgement, shown: Set<Statement>): Attempt[] {
    return this.#undone.flatMap((undone) => {
      const { edits, undoing, checkFailed } = undone;
      const [first] = edits;
      const reasons = undoing.by === "rejection" ? [] : reasonsFor(undone, judgement);
      const reason = reasons.map((each) => judgement.substance(each)).join("\n\n");
      if (!first || !wasGivenUp(undone, reason)) return [];
      const intent =
        first.intent && !judgement.isRoutine(first.intent) && first.intent.text.length <= 300
          ? first.intent
          : undefined;
      const repeatsReason = intent && shown.has(intent);
      for (const statement of intent ? [intent, ...reasons] : reasons) shown.add(statement);
      return {
        turn: first.turn,
        paths: [...new Set(edits.map(({ path }) => path))],
        intent: repeatsReason ? undefined : intent?.text,
        change: isWhole(first) ? undefined : changeShown(first),
        undoing,
        reason: reason || undefined,
        checkFailed,
      };
    });
  }
}

const isWhole = ({ before }: Passage) => before === undefined;

function changeShown({ before = "", after = "" }: Passage): Attempt["change"] {
  const short = before.length + after.length < 120 && !`${before}${after}`.includes("\n");
  return short ? { removed: before, added: after } : difference({ before, after });
}

/** What was said between the change and its undoing; and just after, if that explains rather than moves on. */
function reasonsFor({ before, after }: Undone, judgement: Judgement): Statement[] {
  const speaks = (statement: Statement) => judgement.substance(statement) !== "";
  // A long reply to the user sums up a turn. It is not about this change.
  const spoken = before.filter((each) => speaks(each) && !isSummary(each));
  const verdict = spoken.findLast(({ follows }) => follows === "failure");
  const reasons = spoken.filter((each) => each === verdict || each === spoken.at(-1));
  const next = after.find((each) => speaks(each) && (!isSummary(each) || RETREAT.test(each.text)));
  if (!next) return reasons;
  const thin = reasons.reduce((sum, each) => sum + Buffer.byteLength(judgement.substance(each)), 0) < ENOUGH_REASON;
  const explains = RETREAT.test(next.text) || (thin && REASON.test(next.text));
  const movesOn = next.precedes === "change" || next !== after[0];
  return reasons.length === 0 || (!movesOn && (thin || explains)) ? [...reasons, next] : reasons;
}

/** Tidying a scratch file away, or mending a line after a failed check, is not giving an approach up. */
function wasGivenUp({ undoing, checkFailed, before }: Undone, reason: string): boolean {
  const retreats = RETREAT.test(reason) || RETREAT.test(before.at(-1)?.text ?? "");
  if (undoing.by === "replacement") return retreats;
  if (undoing.by === "removal") return retreats || (checkFailed && reason !== "");
  return undoing.by !== "rewrite" || reason !== "";
}
