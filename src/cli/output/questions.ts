import { Failure } from "../../engine/errors.ts";
import { inert, oneLine } from "../../engine/wording.ts";
import { clearProgress } from "./terminal.ts";

type Prompts = typeof import("@clack/prompts");

// Questions go to stderr, since stdout is for results.
const output = process.stderr;

async function ask<Answer>(question: (prompts: Prompts) => Promise<Answer | symbol>): Promise<Answer> {
  clearProgress();
  const answer = await question(await import("@clack/prompts"));
  if (typeof answer === "symbol") throw new Failure("interrupted", "Cancelled.");
  return answer;
}

export const confirm = (message: string, initialValue = false): Promise<boolean> =>
  ask<boolean>((prompts) => prompts.confirm({ message: inert(message), initialValue, output }));

export async function askText(message: string, suggestion = ""): Promise<string> {
  const placeholder = oneLine(suggestion);
  const validate = (text = "") => (text.trim() || placeholder ? undefined : "Type an answer, or press Ctrl-C to stop.");
  const options = { message: inert(message), placeholder, defaultValue: placeholder, validate, output };
  return (await ask<string>((prompts) => prompts.text(options))).trim() || placeholder;
}

export async function choose<Value>(
  message: string,
  choices: { value: Value; label: string; hint?: string }[],
): Promise<Value> {
  const options = choices.map(({ label, hint }, value) => ({
    value,
    label: oneLine(label),
    hint: hint && oneLine(hint),
  }));
  const chosen =
    choices[await ask<number>((prompts) => prompts.select({ message: inert(message), options, maxItems: 12, output }))];
  if (!chosen) throw new Failure("bug", "The picker returned no choice.");
  return chosen.value;
}
