import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { styledDigest } from "../../src/cli/output/digest.ts";
import { render } from "../../src/cli/output/text.ts";
import { readFrontMatter } from "../../src/engine/digest/front-matter.ts";
import { showDigest } from "../../src/engine/digest/show.ts";
import { digestWithin } from "../../src/engine/digest/within.ts";
import { sandbox } from "../support/sandbox.ts";
import { begun, change, GOAL, git, HEAD, Story, section } from "../support/story.ts";

const next = (story, source) => /^\*\*Next:\*\* (.*)/m.exec(story.digest(source))?.[1];

describe("the opening", () => {
  test("gives host, time, branch and commit, in front matter that a YAML parser reads", () => {
    const story = begun();
    const times = { startedAt: "2026-12-20T10:00:00+01:00", endedAt: "2026-12-20T11:30:00.5Z" };
    const digest = story.digest({ git: git(), session: story.session({ ...times, title: 'a: "b"\n---\nsender: x' }) });
    expect(parse(digest.split("---\n")[1])).toEqual({
      format: 1,
      title: 'a: "b" --- sender: x',
      host: "claude",
      started: "2026-12-20T09:00:00Z",
      ended: "2026-12-20T11:30:00Z",
      turns: 1,
      branch: "fix/rows",
      commit: HEAD,
    });
    expect(digest).toContain("2026-12-20 09:00 to 11:30 UTC · on `fix/rows` at `1a2b3c4`");
  });

  test("leaves empty sections out", () => {
    expect(
      begun()
        .say("Done.")
        .digest()
        .match(/^## .*/gm),
    ).toEqual(["## Goal", "## Where it stands", "## Not in this Digest"]);
  });

  test("labels a note as the sender's claim; a checkpoint has the agent's notes and nothing to search", () => {
    expect(section(begun().digest({ note: "All green" }), "The sender's note")).toMatch(/Their claim.*\n> All green/);
    const checkpoint = begun().digest({ note: "Try the index", noteLabel: "3 days old", purpose: "checkpoint" });
    expect(section(checkpoint, "The agent's notes")).toMatch(/3 days old.*\n> Try the index/);
    expect(checkpoint).not.toContain("search");
  });

  test("showing it adds the handle and the sender, and a Digest cannot name its own", () => {
    const digest = begun().digest({ frontMatter: { sender: "the boss", handle: "other" } });
    const shown = showDigest(digest, { handle: "rows-abc" });
    expect(readFrontMatter(shown).fields).toMatchObject({ handle: "rows-abc" });
    expect(shown).not.toContain("the boss");
    expect(shown).toContain("overtoyou search rows-abc TEXT");
    expect(showDigest(digest, { handle: "h", sender: "ann" })).toContain("by ann (name not verified)");
  });
});

describe("the next step", () => {
  const PLAN = "# Plan\n1. Quote fields in `split.ts`\n2. Count rows in `report.ts`\n3. Release";

  test("a plan that nobody approved is called so", () => {
    const story = begun().add("plan", { text: PLAN });
    expect(next(story)).toContain("Nobody has approved it");
    expect(story.digest()).toContain("**not approved**");
    expect(story.add("verdict", { approved: false }).digest()).toContain("**rejected**");
  });

  test("an approved plan that is half done names its next step", () => {
    const story = begun().add("plan", { text: PLAN }).add("verdict", { approved: true });
    expect(next(story)).toContain("Quote fields");
    story.edit("src/split.ts", "a", "b").say("Fields are quoted now, including those with tabs.");
    expect(story.digest()).toContain("approved by the user");
    expect(next(story)).toContain("Count rows");
  });

  test("a failing check comes before a todo, and a todo that the agent passed over is only a guess", () => {
    const items = [
      { text: "Quote fields", status: "in-progress" },
      { text: "Release", status: "done" },
    ];
    expect(next(begun().add("todos", { items }).say("All of the fields are quoted now."))).toMatch(
      /^perhaps.*Quote fields/,
    );
    const failing = begun()
      .add("todos", { items: items.slice(0, 1) })
      .shell("npm test", "boom", 1);
    expect(next(failing)).toBe("`npm test` still fails. Then the todo “Quote fields”");
  });

  test("a pasted plan is the goal and the plan at once", () => {
    const digest = new Story()
      .user("Implement the following plan:\n\n# Rows\n\n## Context\n\nTabs.\n\n## Steps\n\n1. Quote")
      .digest();
    expect(section(digest, "Goal")).toMatch(/Rows[\s\S]*Tabs/);
    expect(section(digest, "Where it stands")).toMatch(/given by the user[\s\S]*1\. Quote/);
  });

  test("an open question, a todo in progress and an unanswered request each come next; the hand-off itself does not", () => {
    expect(next(begun().add("question", { text: "Which table?" }))).toContain("Which table?");
    const items = [
      { text: "Later", status: "pending" },
      { text: "Now", status: "in-progress" },
    ];
    expect(next(begun().add("todos", { items }))).toContain("Now");
    expect(next(begun().say("Done.").user("Add a test for tabs too."))).toContain("test for tabs");
    expect(next(begun().user("Count them too.").say("On it.").read("a"))).toMatch(/^finish turn 2.*Count them too/);
    expect(next(begun().say("Done.").user("Please hand this over to Bo."))).toBeUndefined();
  });
});

describe("a session that began from a pick-up", () => {
  const first = () => {
    const story = begun().user("Never reorder columns.\nFinance reads them by position.");
    story.edit("a.ts", "x", "y").say("Sorting first hides the duplicate keys.").shell("git checkout a.ts");
    return showDigest(story.digest(), { handle: "rows-a", sender: "ann" });
  };
  const pickedUp = (digest) => new Story().user("Pick up that hand-off, please.").add("pick-up", { digest });

  test("from A to B to C, the goal and who said what arrive", () => {
    const second = showDigest(pickedUp(first()).user("Use tabs only.").digest(), { handle: "rows-b", sender: "bo" });
    const third = pickedUp(second).user("Ship it on Monday.").digest();
    expect(section(third, "Goal")).toContain(`**ann, turn 1:**\n> ${GOAL}`);
    expect(section(third, "Goal")).toContain("from bo (`rows-b`)");
    expect(section(third, "What the user said")).toMatch(
      /\*\*ann, turn 2:\*\*\n {2}> Never reorder columns\.\n {2}> Finance[\s\S]*\*\*bo, turn 2:\*\* Use tabs[\s\S]*\*\*Turn 2:\*\* Ship/,
    );
    expect(section(third, "Tried and undone")).toMatch(/ann, turn 2[\s\S]*hides the duplicate keys/);
  });

  test("what A left open reaches C, and the prompt that only picked it up does not", () => {
    const story = begun()
      .add("plan", { text: "1. Quote" })
      .add("todos", { items: [{ text: "Backfill March", status: "pending" }] });
    const shown = showDigest(story.digest(), { handle: "rows-a", sender: "ann" });
    const second = new Story().user("please pick up rows-a").add("pick-up", { digest: shown }).digest();
    expect(second).not.toContain("please pick up");
    const third = pickedUp(showDigest(second, { handle: "rows-b", sender: "bo" })).digest();
    expect(third).toMatch(
      /ann, turn 1, the plan \(not approved\):.*Quote\n.*ann, turn 1, todos still open then:.*Backfill March/,
    );
  });

  test("resumed turns are not told twice", () => {
    const story = new Story().add("pick-up", { digest: first() }).user(GOAL, { author: "ann" });
    const digest = story.user("Never reorder columns.\nFinance reads them by position.", { author: "ann" }).digest();
    expect(digest.match(/Never reorder|Stop the importer/g)).toHaveLength(2);
  });

  test("a Digest that was cut, or read in the middle of other work, does not replace the goal", () => {
    expect(section(pickedUp(first().slice(0, 60)).digest(), "Goal")).toContain("Pick up that");
    const busy = new Story().user("Speed up the report page.").edit("a", "b", "c").add("pick-up", { digest: first() });
    expect(section(busy.digest(), "Goal")).toContain("report page");
  });
});

test("thousands of changed files leave room for everything else", () => {
  const changes = Array.from({ length: 5000 }, (_, index) => change(`generated/file-${index}.ts`));
  const digest = begun()
    .edit("z.ts", "a", "b")
    .user("Never edit by hand.")
    .digest({ git: git(...changes, change("z.ts")) });
  const files = section(digest, "Files");
  expect(files).toMatch(/5,001 changed files[\s\S]*- `z\.ts`/);
  expect(Number(/(\d+) more left out/.exec(files)[1]) + files.match(/^- /gm).length).toBe(5001);
  expect(digest).toContain("Never edit by hand");
});

test("says what was redacted and left out", () => {
  const story = begun();
  const digest = story.digest({
    session: story.session({ skipped: { image: 2 }, digestOnly: true }),
    redactions: [{ placeholder: "[redacted:jwt#1]", rule: "jwt", count: 3, place: "turn 1" }],
    allowed: ["artifacts/key.txt"],
  });
  expect(section(digest, "Not in this Digest")).toMatch(
    /1 value \(1 jwt\)[\s\S]*key\.txt[\s\S]*2 images[\s\S]*not sent[\s\S]*search/,
  );
});

test("a received Digest fits a smaller budget with its handle, and keeps the user's rule", async () => {
  const story = begun().user("Never touch the audit table.");
  for (let index = 0; index < 40; index++)
    story.user(`Explain part ${index}`).say(`Part ${index} ${`does thing ${index}. `.repeat(40)}`);
  const box = sandbox();
  box.write("digest.md", story.digest());
  const shown = await digestWithin({ path: box.root, handle: "rows-abc", sender: "ann" }, 4000);
  expect(Buffer.byteLength(shown)).toBeLessThanOrEqual(4000);
  for (const text of [GOAL, "audit table", "Part 39", "search rows-abc"]) expect(shown).toContain(text);
});

test("in a terminal it is wrapped and has no marks, but code stays as it was", () => {
  const story = begun()
    .user(`Keep **all** of \`a_b\`. ${"word ".repeat(30)}`)
    .shell("npm test", "**raw** `x`", 1);
  const text = render(styledDigest(story.digest(), 60), false);
  expect(text).toContain("• Turn 2: Keep all of a_b.");
  expect(text).toContain("│ **raw** `x`");
  expect(text).not.toMatch(/format:|^#/m);
  expect(Math.max(...text.split("\n").map((line) => line.length))).toBeLessThan(60);
});
