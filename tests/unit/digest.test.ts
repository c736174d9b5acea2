import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { styledDigest } from "../../src/cli/output/digest.ts";
import { render } from "../../src/cli/output/text.ts";
import { readFrontMatter } from "../../src/engine/digest/front-matter.ts";
import { digestWithin, showDigest } from "../../src/engine/digest/show.ts";
import { sandbox } from "../support/sandbox.ts";
import { Story, section } from "../support/story.ts";

const GOAL = "Stop the importer from dropping rows.";
const begun = () => new Story().user(GOAL);
const HEAD = "1a2b3c4".padEnd(40, "0");
const change = (path, fields) => ({ path, status: "modified", uncommitted: true, sent: true, ...fields });
const git = (...changes) => ({ head: HEAD, base: HEAD, branch: "fix/rows", commits: [], changes });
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
    expect(next(begun().say("Done.").user("Please hand this over to Bo."))).toBeUndefined();
  });
});

describe("what was undone", () => {
  const tried = () =>
    begun()
      .edit("src/a.ts", "slow()", "cached()")
      .shell("npm test", "1 failed", 1)
      .say("The cache serves stale rows to readers.");
  const undone = (story) => section(story.digest(), "Tried and undone");

  test.each([
    "git checkout -- src/a.ts",
    "git checkout HEAD .",
    "cd src && git restore a.ts",
    'git -C <project> checkout "<project>/src/a.ts"',
    "git restore 'src/*.ts' && npm test",
    "git reset --hard HEAD",
    "git stash push -m cache",
    "git show HEAD:src/a.ts > src/a.ts",
    "git diff | git apply -R",
    "bash -lc 'git checkout src/a.ts'",
    "hg revert src/a.ts",
  ])("%s undoes the edit", (command) => {
    expect(undone(tried().shell(command))).toMatch(/`slow\(\)` → `cached\(\)`.*\n.*stale rows/);
  });

  test.each([
    "git checkout main",
    "git checkout -b src",
    "git restore --staged src/a.ts",
    "git reset HEAD",
    "git stash && npm test; git stash pop",
    "cd /tmp/copy && git reset --hard",
    "git commit -m 'git checkout src/a.ts'",
    "cat <<EOF > /tmp/notes\ngit reset --hard\nEOF",
  ])("%s does not", (command) => {
    expect(undone(tried().shell(command))).toBe("");
  });

  test("neither does a revert that failed, mending a line, or removing a scratch file", () => {
    expect(undone(tried().shell("git checkout src/a.ts", "index.lock exists", 128))).toBe("");
    expect(undone(tried().edit("src/a.ts", "cached()", "cached(ttl)"))).toBe("");
    expect(undone(begun().write("probe.js", "1").shell("node probe.js").shell("rm probe.js"))).toBe("");
  });

  test("a rejected edit is shown as such, and the files come from git", () => {
    const story = begun().edit("src/legacy.ts", "a", "b", "rejected").shell("sed -i s/1/2/ app.conf");
    const digest = story.digest({ git: git(change("app.conf"), change("notes.txt", { sent: false })) });
    expect(section(digest, "Tried and undone")).toMatch(/legacy\.ts.*rejected/);
    expect(section(digest, "Files")).toMatch(/`app\.conf` modified\n- `notes\.txt` modified, \*\*not sent/);
    expect(section(digest, "Files")).not.toContain("legacy");
  });
});

describe("the last check", () => {
  const last = (story) => section(story.digest(), "Last check");

  test("is the last one, with its exact command, and says whether files changed after it", () => {
    const story = begun().shell("npm test", "first fault", 1).edit("a.ts", "1", "2");
    story.shell("CI=1 npm  test -- 'a b'", "second fault", 1).shell("git status").shell("grep x y", "", 1);
    expect(last(story)).toMatch(
      /`CI=1 npm {2}test -- 'a b'` \*\*failed\*\* with exit code 1.*No file changed[\s\S]*second fault/,
    );
    expect(story.digest()).not.toContain("first fault");
    expect(last(story.shell("echo x > b.ts"))).toContain("**Files changed after it**: `b.ts`");
  });

  test("is judged by its output where a pipe hides the exit code", () => {
    expect(last(begun().shell("pytest | tail", "2 failed, 3 passed"))).toContain("**failed**");
    expect(last(begun().shell("pytest | tail", "0 failed, 3 passed"))).toContain("**passed**");
    expect(last(begun().shell("go test ./... | grep FAIL", "", 1))).toContain("no clear result");
  });

  test("a passing linter does not hide a failing test", () => {
    expect(last(begun().shell("npm test", "boom", 1).shell("npm run lint"))).toMatch(
      /lint.*passed[\s\S]*npm test.*failed[\s\S]*boom/,
    );
  });

  test("finds the failing line in megabytes of output", () => {
    const noise = "ok  pkg 0.1s\n".repeat(100_000);
    expect(last(begun().shell("go test ./...", `${noise}--- FAIL: TestTabs\n${noise}`, 1))).toContain("TestTabs");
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
