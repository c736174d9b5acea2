// Changes that were made and then undone, with what the agent said around them.
import { bounded, pushLatest, thin } from "./bounds.ts";
import { isWhole, type Passage, replaces, reverses } from "./edits.ts";
import type { Files } from "./files.ts";
import type { Effect } from "./shell.ts";
import type { Statement } from "./statements.ts";

export type Undoing =
  { by: "command"; command: string } | { by: "edit" | "stash" | "rewrite" | "replacement" | "removal" | "rejection" };

export interface Edit extends Passage {
  path: string;
  turn: number;
  intent: Statement | undefined;
  /** How many edits, statements and failed checks had come by then. */
  number: number;
  statements: number;
  failures: number;
}

export interface Undone {
  edits: Edit[];
  undoing: Undoing;
  checkFailed: boolean;
  /** The turn of a message of the user's that came between the last edit and the undoing. */
  askedIn: number | undefined;
  before: Statement[];
  after: Statement[];
}

const KEPT = {
  files: 100,
  editsOfFile: 8,
  editsOfAttempt: 24,
  attempts: 60,
  recent: 4,
  stashes: 12,
  passage: 3000,
  command: 200,
};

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
  /** The last failed check, until something is undone. */
  #failure: { turn: number; statements: number } | undefined;
  #request: { turn: number; edits: number } | undefined;

  constructor(files: Files) {
    this.#files = files;
  }

  said(statement: Statement): void {
    pushLatest(this.#recent, statement, KEPT.recent);
    this.#intent = statement;
    for (const undone of this.#fresh) undone.after.push(statement);
    if (this.#fresh.length > 0) this.#fresh = this.#fresh.filter(({ after }) => after.length < 2);
  }

  /** `turn` is absent for a message that only says to go on. */
  prompted(turn: number | undefined): void {
    this.#request = turn === undefined ? undefined : { turn, edits: this.#edits };
    this.#intent = undefined;
    this.#fresh = [];
  }

  checkFailed(turn: number): void {
    this.#failures++;
    this.#failure = { turn, statements: this.#recent.at(-1)?.number ?? 0 };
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

  removed(paths: string[]): void {
    this.#undo(this.#under(paths), { by: "removal" });
  }

  commanded(effect: Effect, command: string, turn: number): void {
    const undoing = { by: "command", command: bounded(command, KEPT.command) } as const;
    const all = () => [...this.#standing.values()].flat();
    if (effect.does === "remove") this.removed(effect.paths);
    else if (effect.does === "restore") this.#restored(this.#under(effect.paths), effect.paths, undoing, turn);
    else if (effect.does === "discard") this.#restored(all(), [""], undoing, turn);
    else if (effect.does === "clean") this.#undo(all().filter(isWhole), undoing);
    else if (effect.does === "uncommit") this.#undo(this.#committed.splice(0), undoing);
    else if (effect.does === "stash") pushLatest(this.#stashes, this.#undo(all(), { by: "stash" }), KEPT.stashes);
    else if (effect.does === "unstash") this.#redo(this.#stashes.pop());
    else if (effect.does === "commit") {
      this.#committed = all();
      this.#standing.clear();
    }
  }

  /** With no edit to undo, it follows a failed check because a script or the user made the change. */
  #restored(edits: Edit[], paths: string[], undoing: Extract<Undoing, { by: "command" }>, turn: number): void {
    const failure = this.#failure;
    const namesFiles = !/\bcheckout (?!.*(?:-- |\.))/.test(undoing.command);
    if (edits.length > 0) this.#undo(edits, undoing);
    else if (failure?.turn === turn && namesFiles && paths.length > 0) {
      const unseen = { intent: undefined, statements: failure.statements, failures: this.#failures - 1 };
      this.#record(
        paths.map((path) => ({ ...this.#edit(path, {}, turn), ...unseen })),
        undoing,
      );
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

  #undo(edits: Edit[], undoing: Undoing): Undone | undefined {
    if (edits.length === 0) return undefined;
    for (const edit of edits) {
      const use = this.#files.use(edit.path);
      use.edits = Math.max(0, use.edits - 1);
      this.#standing.set(edit.path, this.#standing.get(edit.path)?.filter((each) => each !== edit) ?? []);
    }
    // Several steps with no word between them undo one attempt.
    const last = this.#fresh.at(-1);
    const apart = [undoing.by, last?.undoing.by].some((by) => by === "stash" || by === "rejection");
    if (!last || last.after.length > 0 || apart) return this.#record(edits, undoing);
    last.edits = [...last.edits, ...edits].slice(-KEPT.editsOfAttempt);
    return last;
  }

  #record(all: Edit[], undoing: Undoing): Undone {
    const edits = all.toSorted((a, b) => a.number - b.number).slice(-KEPT.editsOfAttempt);
    const since = edits.at(-1)?.statements ?? 0;
    this.#failure = undefined;
    const request = this.#request;
    const undone = {
      edits,
      askedIn:
        request?.edits === this.#edits && request.turn === (edits.at(-1)?.turn ?? 0) + 1 ? request.turn : undefined,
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

  undone(): Undone[] {
    return this.#undone;
  }
}
