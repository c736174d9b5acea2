import { execFileSync } from "node:child_process";
import { existsSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { beginCapture } from "../../src/engine/code/capture.ts";
import { remoteAddress } from "../../src/engine/code/repository.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { checkouts, numbered, posix } from "../support/checkouts.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { sandbox } from "../support/sandbox.ts";

const START = { "src/app.ts": numbered(30), "README.md": "hello\n" };
const places = ({ refusals }) => refusals.map(({ path, line }) => (line ? `${path}:${line}` : path));

describe("what travels", () => {
  test("unpushed commits go one patch each, and git am makes the same commits of them", async () => {
    const { ana, ben, send } = checkouts(START);
    ana.commit("Añade one\n\nWhy:\n--- not a patch", { "one.txt": "1\n" });
    ana.commit("Nothing");
    ana.commit("Two", { "one.txt": "2\n", "logo.png": Buffer.from([0, 1, 2]) });
    ana.write({ "README.md": "changed\n" });
    const { state, path, patches, unscanned } = await send();

    const names = Object.keys(patches);
    expect(names.map((name) => name.replace(/-\w{7}/, ""))).toEqual([
      "code/0001.patch",
      "code/0003.patch",
      "code/uncommitted.patch",
    ]);
    expect(state).toMatchObject({
      branch: "main",
      base: ben.git("rev-parse", "HEAD"),
      remote: "git.example.invalid/team/app",
    });
    expect(state.changes.map(({ path, status, uncommitted }) => [path, status, uncommitted])).toEqual([
      ["README.md", "modified", true],
      ["logo.png", "added", false],
      ["one.txt", "added", false],
    ]);
    expect(unscanned).toEqual(["logo.png"]);
    ben.git("am", join(path, names[0]), join(path, names[1]));
    ben.git("apply", join(path, names[2]));
    expect(ben.git("log", "-2", "--format=%an: %s")).toBe("ana: Two\nana: Añade one");
    expect(ben.tree()).toEqual(ana.tree());
  });

  test("an untracked file goes only if it is named, in a named new folder, renamed or included", async () => {
    const { ana, send } = checkouts({ ...START, "old.txt": numbered(20, "moved"), ".gitignore": "*.log\n" });
    const goes = [
      "a b.txt",
      "extra/x.csv",
      "generated/deep/a.ts",
      "new.txt",
      "script.out",
      "src/made.ts",
      "src/written.ts",
    ];
    const stays = ["private.txt", "src/scratch.ts", "rejected.txt", "tmp/notes.txt"];
    ana.write(Object.fromEntries([...goes, ...stays, "generated/build.log"].map((path) => [path, `${path}\n`])));
    renameSync(join(ana.project, "old.txt"), join(ana.project, "new.txt"));
    const { sent, state, notices, text } = await send({
      include: ["*.csv", "*.log"],
      events: [
        { type: "call", id: "no", kind: "read", path: "<project>/rejected.txt" },
        { type: "result", call: "no", status: "rejected" },
      ],
      calls: [
        { kind: "edit", changes: [{ path: "<project>/src/written.ts", after: "see private.txt" }] },
        'npx generate --out=<project>/generated && touch "a b.txt" && git commit -m "tidy tmp handling" && ls . src',
        "python3 <<'END'\n# uses tmp\nopen('script.out', 'w')\nEND\ncd src",
        "echo x >made.ts",
      ],
    });
    expect(sent).toEqual(goes);
    expect(state.changes.find(({ path }) => path === "new.txt")).toMatchObject({ status: "renamed", from: "old.txt" });
    expect(state.changes.filter(({ sent }) => !sent).map(({ path }) => path)).toEqual(stays.sort());
    expect(notices.join()).toMatch(/private\.txt.*--include/);
    expect(notices.slice(1)).toEqual([expect.stringContaining("--include *.log matches no changed file")]);
    expect(text + JSON.stringify(state)).not.toContain("build.log");
  });

  test("with no remote, only the commits since the session began", async () => {
    const { ana, send } = checkouts();
    ana.env.GIT_COMMITTER_DATE = "2026-01-01T00:00:00Z";
    ana.commit("Before", START);
    const base = ana.git("rev-parse", "HEAD");
    ana.env.GIT_COMMITTER_DATE = "2026-06-01T09:00:00Z";
    ana.commit("During", { "README.md": "more\n" });
    ana.git("switch", "--quiet", "--detach");
    const { state } = await send({ events: [{ type: "user", at: "2026-06-01T09:00:00.700Z" }] });
    expect(state).toMatchObject({ base, commits: [{ subject: "During" }] });
    expect(state.branch).toBeUndefined();
  });

  test("a session in a subfolder of a worktree of a SHA-256 repository", async () => {
    const { ana, ben, send, apply } = checkouts(START, { init: ["--object-format=sha256"] });
    ana.git("worktree", "add", "--quiet", "../side");
    ana.write({ "../side/README.md": "from the side\n", "../side/src/new.ts": "new\n" });
    const received = await send({ folder: join(ana.home, "side", "src"), calls: ["touch new.ts"] });
    expect((await apply(received)).changed).toEqual(["README.md", "src/new.ts"]);
    expect([ben.read("README.md"), received.state.folder]).toEqual(["from the side\n", "src"]);
  });

  test("a shallow clone with no remote branch does not send its whole tree", async () => {
    const { ana, box, send } = checkouts(START);
    ana.commit("Second", { "README.md": "2\n" });
    const folder = join(box.root, "shallow");
    ana.git("clone", "--quiet", "--depth=1", "--no-local", ana.project, folder);
    ana.git("-C", folder, "remote", "remove", "origin");
    const { state, patches } = await send({ folder, events: [{ type: "user", at: "2020-01-01T00:00:00Z" }] });
    expect([state.base, state.firstCommit, patches]).toEqual([state.head, undefined, {}]);
  });

  test("work in a submodule or an inner repository is named and not sent", async () => {
    const { ana, ben, push, send } = checkouts(START);
    ana.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", ben.project, "library");
    ana.commit("Add the library");
    push();
    ana.git("init", "--quiet", "--template=", "inner");
    ana.write({ "library/README.md": "changed inside\n", "inner/a": "a\n" });
    const { patches, notices } = await send({ include: ["**"] });
    expect(patches).toEqual({});
    expect(notices).toEqual([expect.stringMatching(/library, inner\/ .*submodule/)]);
  });

  test("--exclude leaves a file out of every patch, also at one end of a rename", async () => {
    const { ana, ben, send, apply } = checkouts(START);
    ana.commit("Move", { "src/app.ts": null, "vendor/app.ts": START["src/app.ts"], "vendor/key.txt": fakeToken(1) });
    ana.write({ "vendor/key.txt": fakeToken(2), "README.md": "sent\n" });
    const received = await send({ exclude: ["vendor/"] });
    expect([received.refusals, received.sent]).toEqual([[], ["README.md", "src/app.ts"]]);
    expect(received.text).not.toContain("vendor");
    await apply(received);
    expect(ben.tree()).toEqual({ "README.md": "sent\n" });
  });

  test("globs reach into a folder with a line break in its name", async () => {
    const { ana, send } = checkouts(START);
    const folder = posix ? "two\nlines" : "two\u2028lines";
    ana.write({ [`${folder}/app.ts`]: "sent\n", [`${folder}/notes.txt`]: "private\n" });
    expect((await send({ include: ["**"], exclude: ["*.txt"] })).sent).toEqual([`${folder}/app.ts`]);
  });

  test("describing sends nothing and refuses nothing", async () => {
    const { ana, send } = checkouts(START);
    ana.git("switch", "--quiet", "--create", `fix/${fakeToken(1)}`);
    ana.git("mv", "src/app.ts", "src/main.ts");
    ana.write({ "README.md": fakeToken(2) });
    const { state, patches, refusals } = await send({ send: false });
    expect([patches, refusals]).toEqual([{}, []]);
    expect(state.branch).toMatch(/^fix\/\[redacted/);
    expect(state.changes).toMatchObject([
      { path: "README.md", sent: false },
      { status: "renamed", from: "src/app.ts" },
    ]);
  });

  test("no repository, or no git, is no capture", async () => {
    const { project, context } = sandbox().person("ana");
    const options = { folder: project, send: true, include: [], exclude: [], allow: [] };
    expect(await beginCapture(options, context())).toBeUndefined();
    expect(await beginCapture(options, context({ env: { PATH: project } }))).toBeUndefined();
  });

  test("the limits on commits and on one file, from both sides", async () => {
    const { ana, send } = checkouts(START);
    ana.commit("Large", { "large.bin": Buffer.alloc(5000) });
    await expect(send({ context: { limits: { codeCommits: 0 } } })).rejects.toMatchObject({ code: "past-limit" });
    await expect(send({ context: { limits: { artifactBytes: 4999 } } })).rejects.toThrow(/large\.bin/);
    expect((await send({ context: { limits: { codeCommits: 1, artifactBytes: 5000 } } })).sent).toEqual(["large.bin"]);
  });
});

describe("what is refused", () => {
  test("a credential in any byte of any patch, by file and line and never by value", async () => {
    const key =
      ["-----BEGIN", "PRIVATE KEY-----\n"].join(" ") + [1, 2, 3, 4, 5, 6].map((n) => `${seededText(n, 64)}\n`).join("");
    const { ana, send } = checkouts({
      "removed.txt": `a\n${fakeToken(1)}\n`,
      "context.txt": `a\nb\n${fakeToken(2)}\nc\n`,
      "far.ts": `const token = "${fakeToken(3)}";\n${numbered(9, " ")}`,
      "old.gz": gzipSync(fakeToken(4)),
      "fixture.txt": key,
      ".env": "PORT=1\n",
    });
    ana.commit("Add", { "passing.txt": `\n\n${fakeToken(5)}\n` });
    ana.commit(`Take it out again\n\nIt was ${fakeToken(6)}`, { "passing.txt": null });
    ana.write({
      "removed.txt": "a\n",
      "context.txt": `a\nb\n${fakeToken(2)}\nchanged\n`,
      "far.ts": `${ana.read("far.ts")}more\n`,
      "old.gz": gzipSync("harmless"),
      "fixture.txt": key.replace(seededText(4, 64), `${seededText(4, 64)}\n${seededText(9, 64)}`),
      ".env": "PORT=2\n",
      [`${fakeToken(7)}.txt`]: "",
    });
    const result = await send({ include: ["*.txt"] });
    expect(places(result).sort()).toEqual([
      ".env",
      "[redacted].txt",
      expect.stringMatching(/^code\/0002-\w+\.patch:9$/),
      "context.txt:3",
      "fixture.txt:2",
      "old.gz:1",
      "passing.txt:3",
      "removed.txt:2",
    ]);
    expect(JSON.stringify([result.refusals, result.state])).not.toMatch(/ghp_/);
    expect(result.text).not.toContain(fakeToken(3).slice(0, 12));
  });

  test("a value known from the session counts, and an allowed file still teaches its own", async () => {
    const { ana, send } = checkouts(START);
    const [known, other] = [seededText("known", 20), seededText("other", 20)];
    const redactor = new Redactor();
    redactor.learnVariables({ DB_PASSWORD: known });
    ana.write({ "README.md": `try ${known}\n`, "src/app.ts": `password = "${other}"\n` });
    const result = await send({ redactor, allow: ["app.ts"], context: { cwd: join(ana.project, "src") } });
    expect([places(result), result.allowed]).toEqual([["README.md:1"], ["src/app.ts"]]);
    expect(await redactor.redact(`it is ${other}`)).not.toContain(other);
  });

  test.each([
    [`https://ana:${seededText(1, 12)}@Host.example:8443/a/b.git`, "host.example/a/b"],
    ["https://ana:p/a@ss@host.example/a/b/?token=x", "host.example/a/b"],
    ["git@host.example:a/b.git", "host.example/a/b"],
    ["/home/ana/app", undefined],
    ["file:///home/ana/app", undefined],
    ["C:\\work\\app", undefined],
  ])("a remote's address keeps no credential and no folder: %#", (url, address) => {
    expect(remoteAddress({ config: new Map([["remote.origin.url", url]]) })).toBe(address);
  });
});

describe("the sender's settings", () => {
  test("do not change a byte", async () => {
    const { ana, send } = checkouts({ ...START, "é.txt": "a\n\nb\n", "data.bin": Buffer.alloc(900) });
    ana.commit("Über", { "src/app.ts": null, "src/main.ts": numbered(31) });
    ana.write({ "é.txt": "a\n\nc\n", "data.bin": Buffer.alloc(901) });
    const plain = await send();
    const config =
      "[diff]\nnoprefix\nalgorithm=patience\ncontext=9\nrenames=false\nsuppressBlankEmpty\n[color]\nui=always\n" +
      "[core]\nquotePath=false\nabbrev=12\ncompression=0\nbigFileThreshold=1\nsafecrlf\n[i18n]\nlogOutputEncoding=latin1\n";
    ana.write({
      "../.gitconfig": config,
      ".git/config": ana.read(".git/config") + config,
      ".git/info/attributes": "* -diff\n",
    });
    const env = {
      ...ana.env,
      TZ: "Asia/Tokyo",
      LANG: "de_DE",
      GIT_DIFF_OPTS: "-u9",
      GIT_DIR: "/nowhere",
      GIT_INDEX_FILE: "x",
    };
    const odd = await send({ context: { env } });
    expect([odd.patches, odd.state]).toEqual([plain.patches, plain.state]);
  });

  test.runIf(posix)("run nothing, on either side", async () => {
    const { ana, ben, box, send, apply, compare } = checkouts({
      ...START,
      "a.enc": "1\n",
      ".gitattributes": "*.enc filter=a=b\n* diff=x\n",
    });
    const ran = join(box.root, "ran");
    const spy = join(box.root, "spy");
    ana.commit("One", { "README.md": "1\n" });
    const config = `[core]\nfsmonitor=${spy}\n[filter "a=b"]\nclean=${spy}\nsmudge=${spy}\nrequired\n[diff]\nexternal=${spy}\n[diff "x"]\ntextconv=${spy}\n`;
    const script = { script: `#!/bin/sh\ntouch ${ran}\ncat\n` };
    for (const { write, read, project } of [ana, ben]) {
      write({
        ".git/config": read(".git/config") + config,
        ".git/hooks/post-index-change": script,
        "../../spy": script,
      });
      utimesSync(join(project, "a.enc"), 1, 1);
    }
    ana.write({ "a.enc": "2\n", "src/app.ts": "2\n", git: script });
    const received = await send({ context: { env: { ...ana.env, PATH: `.:${ana.env.PATH}` } } });
    await compare(received);
    expect((await apply(received)).changed).toEqual(["README.md", "src/app.ts"]);
    expect(received.notices.join()).toMatch(/a\.enc.*filter/);
    expect(existsSync(ran)).toBe(false);
    execFileSync("git", ["status"], { cwd: ana.project, env: ana.env, stdio: "ignore" });
    expect(existsSync(ran)).toBe(true);
  });

  test("each side keeps its own line endings, and a staged mode survives a disk with none", async () => {
    const { ana, ben, send, apply } = checkouts({ "a.txt": "1\n2\n", "run.sh": "x\n" });
    ana.git("config", "core.autocrlf", "true");
    ana.git("config", "core.fileMode", "false");
    ana.git("update-index", "--chmod=+x", "run.sh");
    ana.write({ "a.txt": "1\r\n3\r\n" });
    const received = await send();
    expect(received.text).not.toContain("\r");
    expect(received.text).toContain("new mode 100755");
    ben.git("config", "core.autocrlf", "true");
    ben.write({ "a.txt": "1\r\n2\r\n" });
    await apply(received);
    expect(ben.read("a.txt")).toBe("1\r\n3\r\n");
  });
});
