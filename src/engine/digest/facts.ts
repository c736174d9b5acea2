// From events to the facts that a successor needs, in one pass and in bounded memory.
import type { Event, EventOf, Todo } from "../transcript/events.ts";
import { bounded, copied } from "./collect/bounds.ts";
import type { Check } from "./collect/checks.ts";
import type { FileUse } from "./collect/files.ts";
import { type Inheritance, inherit } from "./collect/inheritance.ts";
import { type Attempt, explained } from "./collect/reasons.ts";
import { type Plan, type Question, Standing } from "./collect/standing.ts";
import { type Neighbour, type Statement, Statements } from "./collect/statements.ts";
import { Words } from "./collect/words.ts";
import { Work } from "./collect/work.ts";
import { chosenOption, closingQuestion, gist, isFarewell, isFiller } from "./cues.ts";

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
  /** The agent's option that it names by a letter or a number. */
  chosen?: string | undefined;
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

const REQUEST_LENGTH = 600;
/** A pick-up later than this, or after an edit, is something that the session consulted and not where it began. */
const OPENING_TURNS = 3;
const SHORT_ANSWER = 80;
const OPTION_LENGTH = 160;
/** A longer notice is a background task's report. */
const NOTICE_LENGTH = 200;

export class FactCollector {
  readonly #words = new Words();
  readonly #statements = new Statements();
  readonly #standing = new Standing();
  readonly #work = new Work();
  #inherited: Facts["inherited"];
  #last: Neighbour = "user";
  #statement: Statement | undefined;
  #request: string | undefined;
  #interrupted = false;
  #rejected = "a step";
  #turn = 0;
  #workedThisTurn = false;

  add(event: Event): void {
    this.#turn = event.turn;
    if (event.type === "call") this.#call(event);
    else if (event.type === "result") this.#result(event);
    else if (event.subagent) return;
    else if (event.type === "user") this.#user(event);
    else if (event.type === "agent") this.#agent(event.text);
    else if (event.type === "pick-up") this.#pickUp(event);
    else if (event.type === "notice") this.#notice(event.text);
    else if (event.type === "compaction") this.#compaction(event.summary);
    else {
      this.#standing.add(event);
      this.#request = undefined;
      if (event.type !== "todos") this.#happened("user");
    }
  }

  #happened(what: Neighbour): void {
    if (this.#statement) this.#statement.precedes ??= what;
    this.#last = what;
  }

  #user({ turn, text: typed, via, author }: EventOf<"user">): void {
    const text = via ? typed.trim() : this.#standing.takePlanFrom(turn, typed.trim());
    const { questions } = this.#standing;
    const offer = this.#last === "agent" && !via ? this.#statement?.text : undefined;
    const posed = text.length < SHORT_ANSWER && !/[?？]$/.test(text) ? offer : undefined;
    const question = via === "answer" ? questions.shift()?.text : posed && closingQuestion(posed);
    const asked = question && !text.includes(question) ? copied(question) : undefined;
    const remark = this.#remarkOn(via, text, asked);
    const option = offer && chosenOption(offer, text);
    const chosen = option ? bounded(copied(option), OPTION_LENGTH) : undefined;
    if (via) this.#words.add({ turn, text, author, remark, asked });
    else {
      this.#words.prompt({ turn, text, author, remark, asked, chosen });
      questions.length = 0;
      this.#workedThisTurn = false;
      this.#request = isFiller(text) || isFarewell(text) || author ? undefined : bounded(text, REQUEST_LENGTH);
    }
    if (via !== "mid-turn") this.#work.attempts.prompted(isFiller(text) ? undefined : turn);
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
    this.#work.attempts.said(this.#statement);
    this.#request = undefined;
  }

  #pickUp({ digest, turn }: EventOf<"pick-up">): void {
    const { goal, said, ...rest } = inherit(digest);
    if (goal && !this.#inherited && this.#work.checks.changes === 0 && turn <= OPENING_TURNS) {
      this.#words.inherit(goal, said, rest.handle);
      this.#inherited = rest;
      this.#request = undefined;
    }
  }

  #notice(text: string): void {
    if (text.length > NOTICE_LENGTH) this.#report(text);
    else this.#interrupted ||= /interrupt/i.test(text);
  }

  /** A summary repeats what came before it, unless that is in another file. */
  #compaction(summary: string | undefined): void {
    if (summary && !this.#statement) this.#agent(summary);
  }

  #report(text: string): void {
    this.#statements.add(this.#turn, text, { follows: "look", afterWork: true, bySubagent: true });
  }

  #call(call: EventOf<"call">): void {
    this.#work.called(call);
    if (call.subagent) return;
    this.#workedThisTurn = true;
    this.#rejected = call.kind === "edit" ? "an edit" : call.kind === "shell" ? "a command" : "a step";
    this.#happened(call.kind === "edit" ? "change" : "look");
  }

  #result(result: EventOf<"result">): void {
    const { changes } = this.#work.checks;
    const outcome = this.#work.ended(result);
    if (this.#work.checks.changes > changes) {
      this.#words.settle();
      if (this.#standing.plan) this.#standing.plan.begun = true;
    }
    if (!outcome || result.subagent) return;
    if (outcome === "report") this.#report(result.output);
    else this.#last = outcome === "failed" ? "failure" : "success";
  }

  /** May be called at any time, and again after more events. */
  finish(): Facts {
    const judgement = this.#statements.judge();
    const shown = new Set<Statement>();
    const attempts = explained(this.#work.attempts.undone(), judgement, shown);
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
      checks: this.#work.checks.finish(),
      files: this.#work.files.finish(),
      inherited: this.#inherited && {
        ...this.#inherited,
        findings: this.#inherited.findings.filter(({ text }) => !known.has(gist(text))),
      },
    });
  }
}
