// Where the work stands, and what comes next.
import { count } from "../../wording.ts";
import type { Claimant } from "../budget.ts";
import type { Plan } from "../collect/standing.ts";
import { closingQuestion, NEXT, sentencesOf } from "../cues.ts";
import type { Entry, Facts } from "../facts.ts";
import { LEADS } from "../outline.ts";
import { code, inline } from "../quoting.ts";
import { CLAIMS } from "./claims.ts";

const PLAN_STATUS: Record<Plan["status"], string> = {
  proposed: "proposed, and **not approved**",
  rejected: "**rejected** by the user, not approved",
  approved: "approved by the user",
  given: "given by the user, so approved",
};
const STEP_LENGTH = 280;
/** With more than these, the goal no longer tells what the last reply is about. */
const FEW_MESSAGES = 3;
const REQUEST_LENGTH = 100;
const STALE_TURNS = 3;

export function standingBlocks(facts: Facts, changed: string[]): Claimant[] {
  const { closing, plan, todos, questions, unfinished, said } = facts;
  const blocks: Claimant[] = [];
  const next = nextStep(facts, changed);
  if (next) blocks.push({ lead: `${LEADS.next} ${next}`, claims: CLAIMS.next });
  for (const [index, { turn, text }] of closing.entries()) {
    const request = said.length > FEW_MESSAGES ? promptOf(turn, said) : undefined;
    const to = request && !request.includes("```") ? `, to “${inline(request, REQUEST_LENGTH)}”` : "";
    const lead = `${index === 0 ? LEADS.reply : "**And then**"} (turn ${turn}${to})`;
    blocks.push({ lead, text, claims: index === 0 ? CLAIMS.lastReply : CLAIMS.laterReply });
  }
  if (unfinished?.doing) {
    const lead = `**Stopped in the middle of turn ${unfinished.turn}**, after saying`;
    blocks.push({ lead, text: unfinished.doing, claims: CLAIMS.laterReply });
  }
  const open = todos?.items.filter(({ status }) => status !== "done") ?? [];
  if (plan) {
    const live = !plan.begun || open.length > 0 || unfinished !== undefined;
    const progress = plan.begun ? "files were changed after it" : "no file has changed since";
    const lead = `${LEADS.plan} (turn ${plan.turn}): ${PLAN_STATUS[plan.status]}; ${progress}`;
    blocks.push({ lead, text: plan.text, claims: live ? CLAIMS.livePlan : CLAIMS.pastPlan });
  }
  if (todos && open.length > 0) {
    blocks.push({
      lead: `${LEADS.todos} (turn ${todos.turn}): ${open.length} of ${count(todos.items.length, "item")}`,
      text: open.map(({ text, status }) => `- ${text}${status === "in-progress" ? " (in progress)" : ""}`).join("\n"),
      claims: CLAIMS.open,
    });
  }
  for (const { turn, text, options } of questions) {
    const choices = options.map((option) => `\n- ${option}`).join("");
    blocks.push({ lead: `**Open question** (turn ${turn})`, text: text + choices, claims: CLAIMS.open });
  }
  return blocks;
}

const promptOf = (turn: number, said: Entry[]) => said.find((entry) => entry.turn === turn && !entry.author)?.text;

function nextStep(
  { plan, todos, questions, unfinished, closing, checks, said }: Facts,
  changed: string[],
): string | undefined {
  const quote = (text: string) => `“${inline(text, STEP_LENGTH)}”`;
  const reply = closing.at(-1);
  const isLatest = (turn: number) => said.every((entry) => entry.author || entry.turn <= turn);
  if (plan?.status === "proposed" && !plan.begun && isLatest(plan.turn)) {
    return "get a decision on the plan below. Nobody has approved it.";
  }
  if (questions[0]) return `get an answer to ${quote(questions[0].text)}`;
  const stated = closing.map(({ text }) => statedNextStep(text)).findLast(Boolean);
  if (stated) return `in the agent's words, ${quote(stated)}`;
  const todo =
    todos?.items.findLast(({ status }) => status === "in-progress") ??
    todos?.items.find(({ status }) => status === "pending");
  // Agents forget their lists, so an old one gives way to any newer sign.
  const isFresh = todos && todos.turn + STALE_TURNS > (reply?.turn ?? 0);
  const wasPassedOver = todo && !unfinished && todos?.items.at(-1)?.status === "done";
  const failing = checks.find(({ outcome }) => outcome === "failed");
  const failure =
    failing &&
    `${code(failing.command, 120)} ${failing.changedAfter ? "failed, and has not been run since the last change" : "still fails"}.`;
  if (todo && isFresh && !wasPassedOver) return `${failure ? `${failure} Then ` : ""}the todo ${quote(todo.text)}`;
  if (unfinished?.request) return `the user's last message has no reply yet: ${quote(unfinished.request)}`;
  const step = plan && untouchedStep(plan, changed);
  if (step) return `the first step of the plan that shows no sign of work, ${quote(step)}`;
  if (failure) return failure;
  if (unfinished) {
    const request = promptOf(unfinished.turn, said);
    return `finish turn ${unfinished.turn}, which stopped among tool calls${request ? `: ${quote(request)}` : "."}`;
  }
  const question = reply && isLatest(reply.turn) && closingQuestion(reply.text);
  if (question) return `answer the question that ends the last reply, ${quote(question.replaceAll("**", ""))}`;
  if (plan?.status === "rejected" && !plan.begun) return "revise the plan below, or get a decision on it.";
  const doubt = isFresh ? "the last item is done" : `the list is from turn ${todos?.turn}`;
  return todo && `perhaps the todo ${quote(todo.text)}, though ${doubt}.`;
}

function statedNextStep(text: string): string | undefined {
  const sentences = text.split("\n").flatMap(sentencesOf).filter(Boolean);
  const index = sentences.findLastIndex((sentence) => NEXT.test(sentence));
  if (index < 0) return undefined;
  const following = sentences.slice(index + 1).find((sentence) => !/^\s*(?:\d+\.|```\w*)$/.test(sentence));
  return sentences[index]?.replace(NEXT, "") || following?.replace(/^\s*[-*] /, "");
}

/** Steps are a plan's numbered lines. Once work has begun, only a step that names a file can be told from one that is done. */
function untouchedStep({ text, status, begun }: Plan, changed: string[]): string | undefined {
  if (status === "proposed" || status === "rejected") return undefined;
  const headed = [...text.matchAll(/^#+ (?:Step |Phase |Task )?\d+[.:)] +(.+)/gm)];
  const starts = headed.length > 0 ? headed : [...text.matchAll(/^\d+[.)] +(.+)/gm)];
  if (!begun) return starts[0]?.[1];
  const names = changed.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const steps = starts.map(({ index, 1: title }, at) => {
    const step = headed.length > 0 ? text.slice(index, starts[at + 1]?.index) : (title ?? "");
    return {
      title,
      touched: names.some((name) => step.includes(name)),
      namesFile: /\w\w\.[a-z]{1,4}(?![\w(])/.test(step),
    };
  });
  const reached = steps.findLastIndex(({ touched }) => touched);
  return reached >= 0 && steps[reached + 1]?.namesFile ? steps[reached + 1]?.title : undefined;
}
