import { describe, expect, test } from "vitest";
import { begun, change, git, section } from "../support/story.ts";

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

  test("a copy back from a backup undoes the edit, and a copy from elsewhere does not", () => {
    const restored = (story) =>
      undone(story.edit("a.ts", "x", "y").say("That locks the whole table.").shell("cp /tmp/a a.ts"));
    expect(restored(begun().shell("cp a.ts /tmp/a"))).toContain("locks the whole table");
    expect(restored(begun())).toBe("");
  });

  test("a change that a script made is known by its undoing after a failed check", () => {
    const scripted = () => begun().shell("python tune.py").shell("npm test", "", 1).say("Doubles use too much memory.");
    expect(undone(scripted().shell("git checkout -- conf"))).toMatch(/Changed `conf`.*\n.*too much memory/);
    expect(undone(scripted().shell("git reset --hard"))).toMatch(/Changed files.*\n.*too much memory/);
    expect(undone(scripted().shell("git checkout main"))).toBe("");
  });

  test("an edit taken back on the user's word points to that word", () => {
    const story = begun().edit("a.css", "blue", "red").user("ficou pior").edit("a.css", "red", "blue");
    expect(undone(story)).toContain("after what the user said in turn 2");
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

  test("log lines that only mention errors do not crowd the failure out", () => {
    const log = (name) => Array.from({ length: 300 }, (_, index) => `[I] ${name} ${index}\n`).join("");
    const output = `${log("error counter")}expected 9, was 8\n${log("timeout_ms")}`;
    expect(last(begun().shell("make test", output, 1))).toContain("expected 9, was 8");
  });

  test("finds the failing line in megabytes of output", () => {
    const noise = "ok  pkg 0.1s\n".repeat(100_000);
    expect(last(begun().shell("go test ./...", `${noise}--- FAIL: TestTabs\n${noise}`, 1))).toContain("TestTabs");
  });
});
