import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";

/** Plans and emits a Kit with the built command. `flags` say where hand-offs go. */
export async function emitKit(operator, repository, flags, name = "acme-handoff") {
  const kit = async (...args) => {
    const result = await operator.json(["kit", ...args, "--repo", repository, "--name", name]);
    if (!result.ok) throw new Error(result.error.message);
    return result;
  };
  await kit("plan", ...flags);
  return (await kit("emit", "--yes")).path;
}

/** Runs `node --test` in a copy of a Kit, with no `node_modules` above it and next to nothing in its environment. */
export function runContractTest(box, kitFolder, variables = {}) {
  const cwd = join(box.root, "elsewhere");
  cpSync(kitFolder, cwd, { recursive: true });
  const env = { SystemRoot: process.env.SystemRoot, TEMP: box.root, TMPDIR: box.root, ...variables };
  return new Promise((resolve) => {
    execFile(process.execPath, ["--test", "--test-reporter=tap"], { cwd, env }, (_, report) => {
      const tally = (name) => Number(new RegExp(`^# ${name} (\\d+)`, "m").exec(report)?.[1]);
      resolve({ report, pass: tally("pass"), fail: tally("fail"), skipped: tally("skipped") });
    });
  });
}
