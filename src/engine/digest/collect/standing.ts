import type { Event, Todo } from "../../transcript/events.ts";
import { bounded, pushLatest } from "./bounds.ts";

export interface Plan {
  turn: number;
  text: string;
  /** `given` is a plan that the user pasted in to be carried out. */
  status: "proposed" | "approved" | "rejected" | "given";
  /** Whether any file was changed after it. */
  begun: boolean;
}

export interface Question {
  turn: number;
  text: string;
  options: string[];
}

const KEPT = { plan: 16_000, items: 100, questions: 8, line: 600 };

/** The plan, the todos and the questions, as they stand. */
export class Standing {
  plan: Plan | undefined;
  todos: { turn: number; items: Todo[] } | undefined;
  questions: Question[] = [];

  add(event: Event): void {
    const { turn } = event;
    const line = (text: string) => bounded(text, KEPT.line);
    if (event.type === "plan") this.planned(turn, event.text, "proposed");
    else if (event.type === "verdict" && this.plan) this.plan.status = event.approved ? "approved" : "rejected";
    else if (event.type === "question") {
      const options = event.options?.slice(0, KEPT.questions).map(line) ?? [];
      pushLatest(this.questions, { turn, text: line(event.text), options }, KEPT.questions);
    } else if (event.type === "todos") {
      const items =
        event.items.length > KEPT.items ? event.items.filter(({ status }) => status !== "done") : event.items;
      this.todos = {
        turn,
        items: items.slice(0, KEPT.items).map(({ text, status }) => ({ text: line(text), status })),
      };
    }
  }

  planned(turn: number, text: string, status: Plan["status"]): void {
    this.plan = { turn, text: bounded(text, KEPT.plan), status, begun: false };
  }

  /** Takes a prompt that is a plan to carry out, and returns the part of it that says what is wanted. */
  takePlanFrom(turn: number, prompt: string): string {
    if (!/^Implement the following plan/i.test(prompt)) return prompt;
    const text = bounded(
      prompt.replace(/\n+If you need specific details from before exiting plan mode.*/, ""),
      KEPT.plan,
    );
    // Its title and first section give the purpose, and the steps follow.
    const steps = [...text.matchAll(/^## /gm)][1]?.index;
    this.planned(turn, steps ? text.slice(steps) : text.slice(text.indexOf("\n") + 1), "given");
    return text.slice(0, steps).trim();
  }
}
