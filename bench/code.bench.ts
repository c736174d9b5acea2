// Sending and applying code, as the repository grows and as the work grows.
import { execFileSync } from "node:child_process";
import { test } from "vitest";
import { numbered, writeFiles } from "../tests/support/checkouts.ts";
import { ClaudeSession } from "../tests/support/claude-session.ts";
import { sandbox } from "../tests/support/sandbox.ts";
import { measure, overtoyou } from "./measure.ts";

const pathOf = (file) => `package-${Math.floor(file / 1000)}/part-${Math.floor(file / 20)}/${file}.ts`;
const textOf = (file, version) => `${numbered(40, `// file ${file}, line`)}export const version = ${version};\n`;
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** `size` files and as many pushed commits, then `unpushed` more, in the form that `git fast-import` reads. */
function history(size, unpushed) {
  const data = (text) => `data ${text.length}\n${text}\n`;
  const change = (file, version) => `M 100644 inline ${pathOf(file)}\n${data(textOf(file, version))}`;
  const commits = range(size + unpushed).map((version) => {
    const changes = (version === 0 ? range(size) : [version % 20]).map((file) => change(file, version));
    return `commit refs/heads/main\ncommitter Ada <ada@example.invalid> ${version} +0000\n${data("Work")}${changes.join("")}`;
  });
  return commits.join("");
}

test.each([
  [500, 3, 5],
  [50_000, 3, 5],
  [5000, 30, 100],
  [5000, 300, 1000],
])("%i files and commits, %i unpushed, %i changed", async (size, unpushed, changed) => {
  const box = sandbox();
  const [ada, bea] = [box.person("ada"), box.person("bea")];
  ada.git("init", "--initial-branch=main");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: ada.project, env: ada.env, input: history(size, unpushed) });
  ada.git("branch", "pushed", `main~${unpushed}`);
  ada.git("reset", "--quiet", "--hard");
  ada.git("remote", "add", "--fetch", "-t", "pushed", "origin", ada.project);
  bea.git("clone", "--quiet", "--no-local", "--single-branch", "--branch=pushed", ada.project, ".");
  writeFiles(ada.project, Object.fromEntries(range(changed).map((file) => [pathOf(file), textOf(file, -1)])));
  new ClaudeSession(ada.project).user("Raise the versions.").say("Done.").install(ada.home);
  const { handle } = await ada.json(["hand-off"]);
  // Git reads files again until its index is newer than they are.
  ada.git("status");

  const setting = `${size.toLocaleString("en")} files and commits, ${unpushed} unpushed, ${changed} changed`;
  const send = (round) => overtoyou("hand-off", "--store", box.folder(`store-${round}`));
  measure(ada, { name: `\`hand-off\`, ${setting}`, command: send }, undefined, 3);
  const apply = () => {
    bea.git("checkout", ".");
    return overtoyou("pick-up", handle, "--apply");
  };
  measure(bea, { name: `\`pick-up --apply\`, ${setting}`, command: apply }, undefined, 3);
});
