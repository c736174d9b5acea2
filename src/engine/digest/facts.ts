// From events to the facts that a successor needs, in one pass and in bounded memory.
import type { Event, EventOf, Todo } from "../transcript/events.ts";
import { Attempts } from "./collect/attempts.ts";
import { bounded, copied, thin } from "./collect/bounds.ts";
import { type Check, Checks, type Outcome } from "./collect/checks.ts";
import { Files, type FileUse, inProject } from "./collect/files.ts";
import { type Inheritance, inherit } from "./collect/inheritance.ts";
import { type Attempt, explained } from "./collect/reasons.ts";
import { effectsOf } from "./collect/shell.ts";
import { type Plan, type Question, Standing } from "./collect/standing.ts";
import { type Neighbour, type Statement, Statements } from "./collect/statements.ts";
import { Words } from "./collect/words.ts";
import { closingQuestion, gist, isFarewell, isFiller } from "./cues.ts";

/** Something that somebody said. */
export interface Entry {
  turn: number;
  text: string;
  /** The earlier sender in whose session it was said. */
  author?: string | undefined;
  /** In our words, how it came to be said. */
  remark?: string | undefined;
  /** The question that it answers. */
  asked?: string | undefined;
  /** The lightest go first when the budget is short. */
  weight: number;
}

/** Plain data, which survives JSON. */
export interface Facts {
  goal?: Entry | undefined;
  said: Entry[];
  /** How many more there were than can be held. */
  saidForgotten: number;
  /** The last reply with substance, and any after it. */
  closing: Entry[];
  /** Set when the session ends with a request that got no reply, or among tool calls. */
  unfinished?: { turn: number; request?: string | undefined; doing?: string | undefined } | undefined;
  plan?: Plan | undefined;
  todos?: { turn: number; items: Todo[] } | undefined;
  questions: Question[];
  findings: Entry[];
  attempts: Attempt[];
  /** The last one first. */
  checks: Check[];
  files: FileUse[];
  inherited?: Omit<Inheritance, "goal" | "said"> | undefined;
}

const KEPT = { calls: 100, request: 600 };
/** A pick-up later than this, or after an edit, is something that the session consulted and not where it began. */
const OPENING_TURNS = 3;
const SHORT_ANSWER = 80;

export class FactCollector {
  readonly #words = new Words();
  readonly #statements = new Statements();
  readonly #standing = new Standing();
  readonly #files = new Files();
  readonly #attempts = new Attempts(this.#files);
  readonly #checks = new Checks();
  readonly #calls = new Map<string, EventOf<"call">>();
  #inherited: Facts["inherited"];
  #last: Neighbour = "user";
  #statement: Statement | undefined;
  #request: string | undefined;
  #interrupted = false;
  #rejected = "a step";
  #turn = 0;
  #workedThisTurn = false;
  #changedAnything = false;

  /** Returns the outcome when the event is the result of a check. */
  add(event: Event): Outcome | undefined {
    this.#turn = event.turn;
    if (event.type === "result") return this.#result(event);
    if (event.type === "call") this.#call(event);
    else if (event.subagent) return undefined;
    else if (event.type === "user") this.#user(event);
    else if (event.type === "agent") this.#agent(event.text);
    else if (event.type === "pick-up") this.#pickUp(event);
    else if (event.type === "notice") this.#interrupted ||= /interrupt/i.test(event.text.slice(0, 80));
    // A summary repeats what came before it, unless that is in another file.
    else if (event.type === "compaction") {
      if (event.summary && !this.#statement) this.#agent(event.summary);
    } else {
      this.#standing.add(event);
      this.#request = undefined;
      if (event.type !== "todos") this.#happened("user");
    }
    return undefined;
  }

  #happened(what: Neighbour): void {
    if (this.#statement) this.#statement.precedes ??= what;
    this.#last = what;
  }

  #user({ turn, text: typed, via, author }: EventOf<"user">): void {
    const text = via ? typed.trim() : this.#standing.takePlanFrom(turn, typed.trim());
    const { questions } = this.#standing;
    const posed = this.#last === "agent" && text.length < SHORT_ANSWER ? this.#statement?.text : undefined;
    const question = via === "answer" ? questions.shift()?.text : posed && closingQuestion(posed);
    const asked = question && !text.includes(question) ? copied(question) : undefined;
    const remark = this.#remarkOn(via, text, asked);
    if (via) this.#words.add({ turn, text, author, remark, asked });
    else {
      this.#words.prompt({ turn, text, author, remark, asked });
      questions.length = 0;
      this.#workedThisTurn = false;
      this.#request = isFiller(text) || isFarewell(text) || author ? undefined : bounded(text, KEPT.request);
    }
    if (via !== "mid-turn") this.#attempts.prompted();
    this.#interrupted = false;
    this.#happened("user");
  }

  #remarkOn(via: EventOf<"user">["via"], text: string, asked: string | undefined): string | undefined {
    if (via === "rejection") return `rejecting ${this.#rejected}`;
    if (via === "answer") return "answering";
    if (asked) return "replying";
    if (isFiller(text)) return undefined;
    return via === "mid-turn" ? "while the agent worked" : this.#interrupted ? "interrupting" : undefined;
  }

  #agent(text: string): void {
    const follows = this.#last;
    this.#happened("agent");
    this.#statement = this.#statements.add(this.#turn, text, { follows, afterWork: this.#workedThisTurn });
    this.#attempts.said(this.#statement);
    this.#request = undefined;
  }

  #pickUp({ digest, turn }: EventOf<"pick-up">): void {
    const { goal, said, ...rest } = inherit(digest);
    if (goal && !this.#inherited && !this.#changedAnything && turn <= OPENING_TURNS) {
      this.#words.inherit(goal, said);
      this.#inherited = rest;
    }
  }

  #call(call: EventOf<"call">): void {
    if (call.kind === "read") {
      const path = call.path && inProject(call.path);
      if (path) this.#files.use(path).reads++;
    } else if (call.kind !== "search" && call.kind !== "other") {
      thin(this.#calls, KEPT.calls);
      this.#calls.set(call.id, call);
    }
    if (call.subagent) return;
    this.#workedThisTurn = true;
    this.#rejected = call.kind === "edit" ? "an edit" : call.kind === "shell" ? "a command" : "a step";
    this.#happened(call.kind === "edit" ? "change" : "look");
  }

  #result(result: EventOf<"result">): Outcome | undefined {
    const call = this.#calls.get(result.call);
    if (!call) return undefined;
    this.#calls.delete(result.call);
    if (call.kind === "edit") this.#edit(call, result);
    else if (result.status === "rejected") return undefined;
    else if (call.command) return this.#shell(call.command, result);
    else if (call.kind === "subagent" && result.status === "ok" && !call.subagent) {
      this.#statements.add(result.turn, result.output, { follows: "look", afterWork: true, bySubagent: true });
    }
    return undefined;
  }

  #edit(call: EventOf<"call">, { status, turn }: EventOf<"result">): void {
    for (const change of call.changes ?? (call.path ? [{ path: call.path }] : [])) {
      const path = inProject(change.path);
      if (!path || status === "failed") continue;
      if (status === "rejected") this.#attempts.rejected(path, change, turn);
      else {
        if (change.deleted) this.#attempts.removed([path]);
        else this.#attempts.edited(path, change, turn);
        this.#changed(path);
      }
    }
  }

  #shell(command: string, result: EventOf<"result">): Outcome | undefined {
    const effects = effectsOf(command);
    const programs = effects.filter((effect) => "key" in effect);
    let outcome: Outcome | undefined;
    for (const effect of effects) {
      if (effect === programs.at(-1)) {
        outcome = this.#checks.ran(command, programs, result);
        if (outcome === "failed") this.#attempts.checkFailed();
        if (outcome && !result.subagent) this.#last = outcome === "failed" ? "failure" : "success";
      }
      // A change that failed was not made. A stash that conflicts has still come back.
      if ("key" in effect || (result.status === "failed" && effects.length === 1 && effect.does !== "unstash"))
        continue;
      this.#attempts.commanded(effect, command);
      if (effect.does === "commit") continue;
      if (!("paths" in effect)) this.#changed();
      for (const path of "paths" in effect ? effect.paths.map(copied) : []) {
        if (effect.does === "write") this.#attempts.edited(path, {}, result.turn);
        if (effect.does === "substitute") this.#attempts.edited(path, effect, result.turn);
        this.#changed(path);
      }
    }
    return outcome;
  }

  #changed(path?: string): void {
    this.#checks.changed(path);
    this.#words.settle();
    this.#changedAnything = true;
    if (this.#standing.plan) this.#standing.plan.begun = true;
  }

  /** May be called at any time, and again after more events. */
  finish(): Facts {
    const judgement = this.#statements.judge();
    const shown = new Set<Statement>();
    const attempts = explained(this.#attempts.undone(), judgement, shown);
    const closing = judgement.closing();
    for (const statement of closing) shown.add(statement);
    const findings = judgement.findings(shown);
    const known = new Set(findings.map(({ text }) => gist(text)));
    const { plan, todos, questions } = this.#standing;
    const statement = this.#statement;
    const narrates = statement?.turn === this.#turn && !shown.has(statement) && !judgement.isRoutine(statement);
    const midWork = this.#last !== "agent" && this.#last !== "user";
    return structuredClone({
      ...this.#words.finish(),
      closing: closing.map(({ turn, text }) => ({ turn, text, weight: 0 })),
      unfinished:
        midWork || this.#request
          ? { turn: this.#turn, request: this.#request, doing: narrates ? statement.text : undefined }
          : undefined,
      plan,
      todos,
      questions,
      findings,
      attempts,
      checks: this.#checks.finish(),
      files: this.#files.finish(),
      inherited: this.#inherited && {
        ...this.#inherited,
        findings: this.#inherited.findings.filter(({ text }) => !known.has(gist(text))),
      },
    });
  }
}
