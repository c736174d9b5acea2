import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { collectArtifacts } from "../../src/engine/artifacts/collect.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { posix, writeFiles } from "../support/checkouts.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { image, zip } from "../support/documents.ts";
import { sandbox } from "../support/sandbox.ts";

function sender(files) {
  const box = sandbox();
  const ana = box.person("ana");
  writeFiles(ana.project, files);
  let runs = 0;
  async function collect(paths, { allow = [], redactor = new Redactor(), ...context } = {}) {
    const staging = new Staging(box.folder(`staging-${runs++}`));
    const inspection = await collectArtifacts({ paths, allow }, redactor, staging, ana.context(context));
    const members = Object.fromEntries(staging.members.map(({ path, file }) => [path, readFileSync(file, "latin1")]));
    return { ...inspection, members };
  }
  return { ...ana, collect };
}

test("members are named from the working directory, or else by base name, however they were typed", async () => {
  const { collect, project } = sender({
    "docs/a.md": "\xef\xbb\xbfa\r\n",
    "docs/e\u0301.txt": "e",
    "../logs/deep/b.log": "b",
    "../c.png": image(),
  });
  const { members, unscanned } = await collect(["docs", "~/logs/", '"../c.png"']);
  expect(Object.keys(members).sort()).toEqual([
    "artifacts/c.png",
    "artifacts/docs/a.md",
    "artifacts/docs/\u00e9.txt",
    "artifacts/logs/deep/b.log",
  ]);
  expect(members["artifacts/docs/a.md"]).toBe(readFileSync(join(project, "docs/a.md"), "latin1"));
  expect(unscanned).toEqual(["artifacts/c.png"]);
  expect((await collect(["../c.png", join(project, "docs/a.md"), "../logs", "./docs/"])).members).toEqual(members);
});

test("what is packed is what was scanned, even if the file changes meanwhile", async () => {
  const { collect, project } = sender({ "a.txt": "harmless" });
  const redactor = new Redactor();
  const find = redactor.find.bind(redactor);
  redactor.find = (text) => {
    if (text === "harmless") writeFiles(project, { "a.txt": fakeToken(1) });
    return find(text);
  };
  expect((await collect(["a.txt"], { redactor })).members).toEqual({ "artifacts/a.txt": "harmless" });
  expect(readFileSync(join(project, "a.txt"), "utf8")).toBe(fakeToken(1));
});

test("every refusal comes at once, with no value even in a name", async () => {
  const known = seededText("known", 20);
  const { collect } = sender({
    ".env": "PORT=1",
    "a.txt": `\nsee ${known}`,
    [`${fakeToken(1)}.txt`]: "",
    "b.zip": zip({ [fakeToken(2)]: fakeToken(3) }),
  });
  const { refusals } = await collect(["."], { redactor: new Redactor({ values: [known] }) });
  expect(refusals).toMatchObject([
    { path: ".env", rule: "credential-file" },
    { path: "a.txt", line: 2 },
    { path: "b.zip", within: "[redacted]" },
    { path: "[redacted].txt", reason: "has a credential in its name" },
  ]);
});

test("--allow lets one file through, is recorded, and the value still leaves the transcript", async () => {
  const value = seededText("allowed", 20);
  const { collect } = sender({
    "d/a.zip": zip({ "a.ini": `password = ${value}` }),
    "d/b.txt": fakeToken(1),
    "d/c.txt": "fine",
  });
  const redactor = new Redactor();
  const { allowed, refusals } = await collect(["d"], { allow: ["./d/a.zip", "d", "d/c.txt"], redactor });
  expect([allowed, refusals.map(({ path }) => path)]).toEqual([["artifacts/d/a.zip"], ["d/b.txt"]]);
  expect(await redactor.redact(`it was ${value}`)).not.toContain(value);
});

test.runIf(posix)("links do not lead out of a folder, and a pipe or a device does not hang", async () => {
  const { collect, project } = sender({
    "d/a.txt": "a",
    "d/.git/config": "x",
    "d/inner": { link: "a.txt" },
    "d/outer": { link: "../.env" },
    "d/parent": { link: ".." },
    "d/loop": { link: "loop" },
    ".env": "PORT=1",
  });
  execFileSync("mkfifo", [join(project, "d/pipe")]);
  const { members, notices } = await collect(["d"]);
  expect(members).toEqual({ "artifacts/d/a.txt": "a", "artifacts/d/inner": "a" });
  expect(notices.map((notice) => notice.split(" ")[0])).toEqual(["d/.git", "d/loop", "d/outer", "d/parent", "d/pipe"]);
  expect((await collect(["d/outer"])).refusals).toMatchObject([{ rule: "credential-file" }]);
  await expect(collect(["d/pipe"])).rejects.toMatchObject({ code: "usage" });
  await expect(collect(["/dev/null"])).rejects.toMatchObject({ code: "usage" });
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is called that", async () => {
  const { collect, project } = sender({});
  writeFileSync(Buffer.from(`${project}/caf\xe9.txt`, "latin1"), "");
  await expect(collect(["."])).rejects.toThrow(/not UTF-8/);
});

test("bad input is refused before anything is read", async () => {
  const { collect } = sender({ "a.txt": "12345", "b.txt": "1", "../A.txt": "", "../one/c": "", "../two/c": "" });
  const code = (...args) =>
    collect(...args).then(
      () => "ok",
      (error) => error.code,
    );
  expect([await code(["missing"]), await code([""])]).toEqual(["file-not-found", "file-not-found"]);
  expect([await code(["a.txt", "../A.txt"]), await code(["../one/c", "../two/c"])]).toEqual(["bad-name", "bad-name"]);
  expect(await code(["."], { limits: { artifactBytes: 5, bundleMembers: 2, bundleBytes: 6 } })).toBe("ok");
  for (const limits of [{ artifactBytes: 4 }, { bundleMembers: 1 }, { bundleBytes: 5 }]) {
    expect(await code(["."], { limits })).toBe("past-limit");
  }
});
