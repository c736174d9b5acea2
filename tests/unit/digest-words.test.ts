import { describe, expect, test } from "vitest";
import { begun, GOAL, section } from "../support/story.ts";

describe("the user's words", () => {
  test("with more prompts than fit, rules and corrections stay, and the rest keeps its start and its end", () => {
    const story = begun();
    for (let index = 0; index < 900; index++) {
      story.user(`And what does the helper number ${index} in this folder give back to its caller, roughly speaking?`);
      story.user("ok");
      if (index === 400) story.user("Never touch the audit table.");
      if (index === 500) story.edit("a", "b", "c", "rejected").user("ten plik jest generowany", { via: "rejection" });
    }
    const digest = story.digest();
    const said = section(digest, "What the user said");
    for (const text of ["audit table", "ten plik", "number 0 ", "number 899 "]) expect(said).toContain(text);
    expect(said).not.toMatch(/ ok$/m);
    expect(Number(/(\d+) more left out for length; `search`/.exec(said)[1]) + said.match(/^- /gm).length).toBe(902);
    expect(digest).toContain(GOAL);
  });

  test("a rule in the middle of a long message survives the cut", () => {
    const chatter = "The weather in the office was mild that week. ".repeat(60);
    const digest = begun().user(`${chatter}Never deploy on Fridays. ${chatter}`).digest({ budget: 1500 });
    expect(digest).toContain("[…] Never deploy on Fridays. […]");
  });

  test("a bare yes is shown with its question", () => {
    const digest = begun().say("The old rows are unused. Shall I drop them?").user("yes").digest();
    expect(section(digest, "What the user said")).toContain("“Shall I drop them?” → yes");
  });

  test("a choice by letter or number is shown with its option, and a number that is none is not", () => {
    const offer = "1. **Drop** the rows\n2. **Keep** them in an archive\n\nWhich do you prefer?";
    const said = (reply) => section(begun().say(offer).user(reply).digest(), "What the user said");
    expect(said("let's do 2 for now")).toContain("that option: “Keep them in an archive”");
    for (const reply of ["wait 2 days", "2. Another thing: the header"])
      expect(said(reply)).not.toContain("that option");
  });

  test("a short statement outlasts many questions that had their answers", () => {
    const story = begun();
    for (let index = 0; index < 700; index++) {
      story.user(`show me the first rows of table t_${index} please, I want to see what it looks like`);
      if (index === 350) story.user("UTC everywhere.");
    }
    expect(section(story.digest(), "What the user said")).toContain("UTC everywhere.");
  });

  test("a message that was interrupted and sent again with more appears once", () => {
    const story = begun().user("Check the old rows?").add("notice", { text: "Interrupted" });
    expect(
      story
        .user("Check the old rows, and count them?")
        .digest()
        .match(/^- .*Check the old rows.*/gm),
    ).toEqual(["- **Turn 3, interrupting:** Check the old rows, and count them?"]);
  });

  test("a pasted log shrinks to its failure, and the words around it stay", () => {
    const log = Array.from({ length: 40 }, (_, index) =>
      index === 25 ? "--- FAIL: TestTabs" : `=== RUN Test${index}`,
    );
    const said = section(
      begun()
        .user(`CI says this:\n${log.join("\n")}\nKeep the tabs.`)
        .digest(),
      "What the user said",
    );
    expect(said).toMatch(/CI says this[\s\S]*FAIL: TestTabs[\s\S]*Keep the tabs/);
    expect(said).not.toContain("Test12");
  });

  test("a subagent's brief and chatter are not the user's or the agent's words, but its report is a finding", () => {
    const story = begun().user("Search all parsers", { subagent: "c1" });
    story.add("agent", { text: "Thinking about the parser in src/parse.ts at length.", subagent: "c1" });
    story.call({ tool: "Task", kind: "subagent" }, { output: "Rows with a tab are dropped in src/split.ts." });
    const digest = story.digest();
    expect(digest).not.toMatch(/Search all|Thinking/);
    expect(digest).toContain("from a subagent:** Rows with a tab");
  });
});

test("of a chatty agent's remarks, what only announces a step goes and what explains stays", () => {
  const story = begun();
  const announcements = [
    "Now update the parser:",
    "Let me fix the import.",
    "Jetzt die Tests anpassen:",
    "Good, all tests pass.",
  ];
  for (const text of [...announcements, "Now add a case for it.", "Next, the docs:", "And the changelog too:"])
    story.say(text).read("a");
  story
    .say("Rows with a tab are split in two. Let me look at the splitter.")
    .read("b")
    .say("The splitter now honours quotes.");
  expect(section(story.digest(), "Findings and decisions").trim()).toBe(
    "Findings and decisions\n\n- **Turn 1:** Rows with a tab are split in two.",
  );
});

test("a chatty agent's announcement stays if it gives a reason, and its last reply always does", () => {
  const story = begun();
  for (const text of ["Now update the parser:", "Let me fix it.", "Next, the docs:", "Now add a case."])
    story.say(text).read("a");
  story.say("Let me check line endings, which the real files have and ours lack.").read("b");
  expect(story.say("I need to write the shrinker.").digest()).toMatch(/write the shrinker[\s\S]*real files have/);
});

test("a long reply keeps its opening, its reason and its conclusion, and not its code, its table or its question", () => {
  const list = Array.from({ length: 60 }, (_, index) => `- Węzeł ${index} działa normalnie, bez skoków obciążenia`);
  const reply = [
    "## Summary\n\nThe importer has three stages.",
    "```\nconst a = 1;\nconst b = 2;\n```",
    list.join("\n"),
    "- Rows go missing because the splitter sees a tab",
    "| Stage | Rows |\n|---|---|\n| read | 90 |",
    "Proponuję cudzysłowy.",
    "Shall I go on?",
  ];
  const story = begun().say(reply.join("\n\n")).user("Go and fix that.").read("a").say("The fields are quoted now.");
  const findings = section(story.digest(), "Findings and decisions");
  expect(findings).toMatch(/three stages[\s\S]*\[…\][\s\S]*sees a tab[\s\S]*Proponuję/);
  expect(findings).not.toMatch(/Summary|const a|Stage|Shall I|Węzeł 59/);
});
