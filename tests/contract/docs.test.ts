import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { FAILURES } from "../../src/engine/errors.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { REPOSITORY, sandbox } from "../support/sandbox.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => code);

function withSession(box, name, variables) {
  const person = box.person(name, variables);
  new ClaudeSession(person.project).user("Fix the rounding.").say("It is fixed.").install(person.home);
  return person;
}

test("each of the README's examples works, in order", async () => {
  const box = sandbox();
  const unset = { OVERTOYOU_STORE: undefined, OVERTOYOU_NAME: undefined };
  const [ada, bea] = [withSession(box, "ada", unset), box.person("bea", unset)];
  ada.git("init");
  ada.git("commit", "--allow-empty", "--message", "Begin");
  bea.git("clone", ada.project, ".");
  await bea.run(["init", "--store", join(box.folder("ada", "Dropbox"), "handoffs"), "--name", "Bea"]);

  const lines = blocks("README.md", "sh").flatMap((code) => code.match(/^overtoyou .*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(5);
  let handle = "";
  for (const line of lines) {
    const words = parse(line.replace("HANDLE", handle)).filter((word) => typeof word === "string");
    const { status, stdout, stderr } = await (line.includes("HANDLE") ? bea : ada).run(words.slice(1));
    expect(status, `${line}\n${stderr}`).toBe(0);
    handle = /^Over to you: overtoyou pick-up (\S+)/m.exec(stdout)?.[1] ?? handle;
  }
});

test("the README's sample is the Digest that the demo prints", () => {
  const printed = execFileSync(process.execPath, [join(REPOSITORY, "scripts", "demo.mjs")], { stdio: "pipe" });
  const sample = /^> ## Goal\n.*?(?=\n\n)/ms.exec(read("README.md"))[0];
  expect(String(printed)).toContain(sample.replace(/^> ?/gm, ""));
});

test("the library's example works", () => {
  const box = sandbox();
  const { project, env } = withSession(box, "ada");
  symlinkSync(REPOSITORY, join(box.folder("app", "node_modules"), "overtoyou"), "junction");
  const program = box.write("app/main.mjs", blocks("docs/library.md", "js")[0]);
  const printed = execFileSync(process.execPath, [program], { cwd: project, env, encoding: "utf8" });
  expect(printed).toMatch(/Fix the rounding\..*--password=\[redacted:.*bad-handle 2/s);
});

test("the commands page has each command, and each error code beside its exit code", () => {
  const page = read("docs/commands.md");
  for (const file of readdirSync(join(REPOSITORY, "src", "cli", "commands"))) {
    expect(page).toContain(`\`${file.replace(".ts", "")}\``);
  }
  for (const [code, { exit }] of Object.entries(FAILURES)) {
    expect(page).toMatch(new RegExp(`^\\| ${exit} \\|.*\`${code}\``, "m"));
  }
});

test("each link between pages leads to a file", () => {
  const pages = [".", "docs"]
    .flatMap((folder) => readdirSync(join(REPOSITORY, folder)).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".md"));
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((path) => !existsSync(join(REPOSITORY, path)))).toEqual([]);
});
