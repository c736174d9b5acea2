// The package as people get it, outside the checkout. It installs from the registry, so it is apart from `npm test`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken } from "../support/credentials.ts";
import { REPOSITORY, sandbox } from "../support/sandbox.ts";

const token = fakeToken("package");
const run = (cwd, program, args, env) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const npm = (cwd, ...args) => run(cwd, "npm", [...args, "--no-audit", "--no-fund"]);
const tarball = (box) =>
  join(box.root, npm(REPOSITORY, "pack", "--pack-destination", box.root).trim().split("\n").at(-1));

function doesItsJob(box, command) {
  const [ada, bea] = [box.person("ada"), box.person("bea")];
  const json = ({ project, env }, ...args) => JSON.parse(run(project, command, [...args, "--json"], env));
  new ClaudeSession(ada.project).user(`Deploy with ${token}`).say("Deployed.").install(ada.home);
  const { path } = json(bea, "pick-up", json(ada, "hand-off").handle);
  expect(readFileSync(join(path, "transcript.jsonl"), "utf8")).toContain("Deploy with [redacted:");
  // This reads the templates, which ship beside the code.
  expect(json(ada, "install", "gemini", "--yes").ok).toBe(true);
}

test("the command works when its tarball is installed globally", () => {
  const box = sandbox();
  const prefix = box.folder("global");
  npm(box.root, "install", "--global", "--prefix", prefix, tarball(box));
  doesItsJob(box, join(prefix, "bin", "overtoyou"));
});

test("the command and the typed library work when installed from a git URL", () => {
  const box = sandbox();
  const app = box.folder("app");
  box.write("app/package.json", '{"type": "module"}');
  npm(app, "install", `git+${pathToFileURL(REPOSITORY)}`);
  doesItsJob(box, join(app, "node_modules", ".bin", "overtoyou"));

  const program = `
    import { handOff, pickUp, redact } from "overtoyou";
    const { handle } = await handOff({ note: "From the library" });
    const { digest }: { digest: string } = await pickUp({ target: handle });
    // @ts-expect-error A session is named by a string.
    const mistake = () => handOff({ session: 1 });
    console.log(digest, await redact("Use ${token}"));`;
  box.write("app/main.ts", program);
  const types = ["--types", "node", "--typeRoots", join(REPOSITORY, "node_modules", "@types")];
  run(app, join(REPOSITORY, "node_modules", ".bin", "tsc"), ["main.ts", "--strict", "--module", "nodenext", ...types]);
  const { project, env } = box.person("ada");
  expect(run(project, process.execPath, [join(app, "main.js")], env)).toMatch(/From the library.*Use \[redacted:/s);
});
