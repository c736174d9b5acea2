import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyCode } from "../../src/engine/code/apply.ts";
import { checkouts, numbered, posix, treeOf } from "../support/checkouts.ts";
import { adding, forger } from "../support/forger.ts";

const TEXT = numbered(20);
const START = { "a.txt": TEXT, "z.txt": TEXT };
const edited = (...lines) => lines.reduce((text, line) => text.replace(`line ${line}\n`, `edited ${line}\n`), TEXT);

describe("the receiver's own work", () => {
  test("is merged when it is elsewhere, committed or not, and hidden from git or not", async () => {
    const { ana, ben, send, apply, compare } = checkouts(START);
    ana.write({ "a.txt": edited(2), "z.txt": edited(2) });
    const received = await send();
    ben.commit("Ahead", { "a.txt": edited(10) });
    ben.git("update-index", "--assume-unchanged", "z.txt");
    ben.write({ "a.txt": edited(10, 18), "z.txt": edited(18), "mine.txt": "mine\n" });
    chmodSync(join(ben.project, "a.txt"), 0o600);
    expect(await compare(received)).toEqual(["ahead", "dirty", "not-applied"]);
    await apply(received);
    expect(ben.tree()).toEqual({ "a.txt": edited(2, 10, 18), "z.txt": edited(2, 18), "mine.txt": "mine\n" });
    if (posix) expect(statSync(join(ben.project, "a.txt")).mode & 0o777).toBe(0o600);
    expect((await apply(received)).changed).toEqual([]);
    expect(await compare(received)).toEqual(["ahead", "dirty"]);
  });

  test("stops everything where it is in the way", async () => {
    const { ana, ben, send, apply } = checkouts({ ...START, "gone.txt": TEXT });
    ana.commit("Work", { "a.txt": edited(2), "z.txt": edited(2), "gone.txt": null, "new/file.log": "theirs\n" });
    const received = await send();
    ben.write({ ".git/info/exclude": "*.log\n" });
    for (const own of [
      { "z.txt": "mine\n" },
      { "gone.txt": edited(1) },
      { "new/file.log": "mine\n" },
      { new: "mine\n" },
      { "new/file.log/x": "mine\n" },
    ]) {
      ben.write({ new: null, ...START, "gone.txt": TEXT });
      ben.write(own);
      const before = ben.tree();
      await expect(apply(received)).rejects.toMatchObject({ code: "cannot-apply" });
      expect(ben.tree()).toEqual(before);
    }
  });

  test("is safe when it is saved while a question is open", async () => {
    const { ben, forge, apply } = forger(START);
    const confirm = async () => !ben.write({ "new.txt": "mine\n" });
    await expect(apply(forge(adding("AGENTS.md") + adding("new.txt")), { confirm })).rejects.toThrow(
      /new\.txt changed/,
    );
    expect(ben.tree()).toEqual({ ...START, "new.txt": "mine\n" });
  });
});

describe("the receiver's history", () => {
  test("a missing base, a checkout behind it and another line of history each get their remedy", async () => {
    const { ana, ben, push, send, apply, compare } = checkouts(START);
    ana.commit("Pushed", { "a.txt": edited(1) });
    push();
    ana.write({ "z.txt": edited(1) });
    const received = await send();
    const remedy = () => apply(received).catch((error) => /`git ([^`]+)`/.exec(error.remedy)[1].split(" "));

    expect([await compare(received), await remedy()]).toEqual([["base-missing", "not-applied"], ["fetch"]]);
    ben.git("fetch", "--quiet", ana.project);
    expect([await compare(received), (await remedy())[0]]).toEqual([["behind", "not-applied"], "merge"]);
    ben.commit("Own");
    expect(await compare(received)).toEqual(["diverged", "not-applied"]);
    expect(ben.tree()).toEqual(START);
    ben.git(...(await remedy()));
    await apply(received);
    expect(ben.tree()).toEqual(ana.tree());
  });

  test("another repository, and none", async () => {
    const { ana, ben, send, apply, compare } = checkouts();
    ana.commit("Hers", START);
    ben.commit("His", START);
    ana.write({ "a.txt": edited(1) });
    const received = await send();
    expect(await compare(received)).toEqual(["another-repository"]);
    await expect(apply(received)).rejects.toMatchObject({ code: "cannot-apply" });
    ben.write({ ".git": null });
    expect(await compare(received)).toEqual(["no-repository"]);
    await expect(apply(received)).rejects.toMatchObject({ code: "cannot-apply" });
  });

  test("with no first commit to go by, the remote's name tells another repository from a fork", async () => {
    const { ana, ben, push, send, compare } = checkouts(START);
    ana.commit("Pushed");
    push();
    const received = await send();
    delete received.manifest.git.firstCommit;
    ben.git("remote", "set-url", "origin", "git@mirror.example.invalid:ben/App.git");
    expect(await compare(received)).toEqual(["base-missing"]);
    ben.git("remote", "set-url", "origin", "git@git.example.invalid:team/site.git");
    expect(await compare(received)).toEqual(["another-repository"]);
  });

  test("--apply says what it cannot bring, and never moves main onto a pushed feature branch", async () => {
    const { ana, ben, send, apply } = checkouts(START);
    ana.git("switch", "--quiet", "--create", "feature");
    ana.commit("Pushed", { "a.txt": edited(1) });
    ana.git("update-ref", "refs/remotes/origin/feature", "HEAD");
    ana.write({ "private.txt": "x" });
    ben.git("fetch", "--quiet", ana.project);
    expect((await apply(await send())).notices.join(" ")).toMatch(/1 commit behind.*git switch -c.*private\.txt/);
    ben.git("switch", "--quiet", "--detach", "FETCH_HEAD");
    ana.write({ "z.txt": edited(1) });
    expect(await apply(await send())).toEqual({
      changed: ["z.txt"],
      notices: [expect.stringContaining("private.txt")],
    });
  });

  test("a sparse or a partial clone is told what it lacks, and the remedy works", async () => {
    const { ana, ben, send, apply } = checkouts({ ...START, "deep/b.txt": edited(9) });
    ana.write({ "deep/b.txt": edited(1) });
    const received = await send();
    ben.git("update-index", "--refresh");
    ben.git("sparse-checkout", "set", "other");
    await expect(apply(received)).rejects.toThrow(/sparse checkout leaves out deep\/b\.txt/);

    ana.commit("Later", { "deep/b.txt": edited(9, 18) });
    ana.git("config", "uploadpack.allowFilter", "true");
    ben.write({ ".git": null, "a.txt": null, "z.txt": null });
    ben.git("clone", "--quiet", "--no-local", "--filter=blob:none", ana.project, ".");
    const { code, remedy } = await apply(received).catch((error) => error);
    expect(code).toBe("cannot-apply");
    ben.git(.../`git ([^`]+)`/.exec(remedy)[1].split(" "));
    await apply(received);
    expect(ben.read("deep/b.txt")).toBe(edited(1, 18));
  });

  test("after git am, only the uncommitted part is left to apply", async () => {
    const { ana, ben, send, apply } = checkouts(START);
    ana.commit("Work", { "a.txt": edited(2), "short-lived.txt": "x\n" });
    ana.write({ "a.txt": edited(2, 3), "short-lived.txt": null });
    const received = await send();
    ben.git("am", join(received.path, received.manifest.files[0].path));
    await apply(received);
    expect(ben.tree()).toEqual(ana.tree());
  });

  test.runIf(posix)("a link is renamed and a folder takes its place, by git am or by us", async () => {
    const { ana, ben, send, apply } = checkouts({ ...START, conf: { link: "a.txt" }, logs: { link: "z.txt" } });
    ana.write({ "a.txt": null, "b.txt": TEXT, conf: null, "conf.old": { link: "a.txt" }, "conf/app.ini": "x\n" });
    ana.commit("Work");
    ana.write({ logs: null, "logs/latest": { link: "z.txt" } });
    const received = await send({ include: ["logs"] });
    ben.git("am", join(received.path, received.manifest.files[0].path));
    await apply(received);
    expect(ben.tree()).toEqual(ana.tree());
  });

  test.runIf(posix)("a folder's name ends in a space, and its files have no lines to show", async () => {
    const { ana, ben, send, apply } = checkouts({ "old /run": "x\n", "old /empty": "", "old /a.txt": TEXT });
    ana.write({ "old /run": { script: "x\n" }, "old /empty": null, "old /a.txt": edited(2) });
    ana.commit("Work", { "new /logo.png": Buffer.from([0, 1]) });
    await apply(await send());
    expect(ben.tree()).toEqual(ana.tree());
  });

  test("the sender merged what the receiver has pulled, and changed it again", async () => {
    const { ana, ben, push, send, apply } = checkouts(START);
    ana.git("branch", "feature");
    ana.commit("Upstream", { "a.txt": edited(15) });
    push();
    ben.git("pull", "--quiet", ana.project, "main");
    ana.git("switch", "--quiet", "feature");
    ana.commit("Feature", { "a.txt": edited(2) });
    ana.git("merge", "--quiet", "--no-edit", "main");
    ana.write({ "a.txt": edited(2, 15).replace("edited 15", "again") });
    await apply(await send());
    expect(ben.tree()).toEqual(ana.tree());
  });
});

describe.runIf(posix)("a forged patch", () => {
  test("writes nothing outside, into .git or through a link", async () => {
    const { ben, box, forge, apply } = forger({ ...START, tracked: { link: ".." } });
    ben.write({ untracked: { link: box.folder("outside") } });
    const everything = () => [
      treeOf(ben.home),
      treeOf(join(ben.project, ".git")),
      readdirSync(join(box.root, "outside")),
    ];
    const before = everything();
    const paths = [
      "../x",
      "a/../../x",
      ".git/hooks/pre-commit",
      ".GIT/config",
      "sub/.git/config",
      "git~1/config",
      ".g\u200cit/config",
    ];
    const forgeries = [
      ...[...paths, "tracked/x", "untracked/x"].map((path) => [adding("fine.txt") + adding(path)]),
      [adding("made", "..", "120000") + adding("made/x")],
      [adding("made", "..", "120000"), adding("made/x")],
      ["diff --git a/a.txt b/../x\nrename from a.txt\nrename to ../x\n"],
      ["diff --git a/../secret b/x\ncopy from ../secret\ncopy to x\n"],
      ["not a patch\n"],
    ];
    for (const patches of forgeries) {
      await expect(apply(forge(...patches), { trust: ["made"] })).rejects.toMatchObject({
        code: "unsafe-patch",
        exitCode: 4,
      });
    }
    expect(everything()).toEqual(before);
  });

  test("cannot reach a git folder that has another name", async () => {
    const { ben, forge, apply } = forger(START);
    ben.git("init", "--quiet", "--separate-git-dir=history");
    await expect(apply(forge(adding("history/hooks/pre-commit")))).rejects.toMatchObject({ code: "unsafe-patch" });
  });

  test("needs a yes for each file that something would execute or obey", async () => {
    const { ben, forge, apply } = forger({
      ...START,
      "CLAUDE.md": "See @docs/rules.md and src/free.ts.\n",
      "GEMINI.md": { link: "docs/linked.md" },
      "docs/linked.md": "1\n",
      ".claude/settings.json": '{"allow": ["Edit(src/free.ts)"], "command": "$CLAUDE_PROJECT_DIR/scripts/check.sh"}',
    });
    ben.git("config", "core.hooksPath", "tools/hooks");
    const obeyed = [
      "sub/Agents.MD",
      ".mcp.json",
      ".cursor/rules/a.mdc",
      ".husky/pre-commit",
      ".gitattributes",
      "bare/HEAD",
    ];
    const indirect = ["tools/hooks/pre-push", "docs/rules.md", "scripts/check.sh"];
    const received = forge(
      [...obeyed, ...indirect, "src/free.ts"].map((path) => adding(path, "run\u{e0041} this")).join(""),
      adding("out", "../..", "120000") + adding("in", "a.txt", "120000"),
      "--- a/docs/linked.md\n+++ b/docs/linked.md\n@@ -1 +1 @@\n-1\n+2\n",
    );
    const all = [...obeyed, ...indirect, "out", "docs/linked.md"].sort();
    const before = ben.tree();

    const failure = await apply(received, { trust: [".mcp.json"] }).catch((error) => error);
    expect(failure.code).toBe("needs-trust");
    expect(failure.details.paths.sort()).toEqual(all.filter((path) => path !== ".mcp.json"));
    expect(failure.message).toContain("+run<U+E0041> this");
    await expect(apply(received, { confirm: async () => false })).rejects.toMatchObject({ code: "needs-trust" });
    expect(ben.tree()).toEqual(before);

    const inSubfolder = ben.context({ cwd: join(ben.project, "docs") });
    expect((await applyCode(received, { trust: all }, inSubfolder)).changed).toHaveLength(all.length + 2);
  });
});
