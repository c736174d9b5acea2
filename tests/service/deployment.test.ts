// An Operator's way from `serve init` to a folder that runs.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { startRig } from "./harness.ts";

const rig = await startRig({ copies: 0 });
afterAll(rig.stop);

async function deployed(change = {}) {
  const olga = sandbox().person("olga");
  const folder = join(olga.home, "service");
  const flags = ["--vendor", "seaweedfs", "--url", rig.url, "--registered-name", rig.name];
  expect((await olga.json(["serve", "init", folder, ...flags])).status).toBe(0);
  const values = { ...rig.provider.variables, ...rig.storage.variables, ...change };
  const example = readFileSync(join(folder, ".env.example"), "utf8");
  const filled = example.replace(/^(\w+)=$/gm, (line, name) => line + (values[name] ?? ""));
  // As Notepad saves it.
  writeFileSync(join(folder, ".env"), `\ufeff${filled.replaceAll("\n", "\r\n")}`);
  return (more = [], env = {}) => olga.json(["serve", "check", folder, ...more], { env });
}

test("the folder's own program starts from the filled-in example, and answers to the registered name", async () => {
  const check = await deployed();
  expect(await check(["--registered-name", rig.name])).toEqual({
    status: 0,
    ok: true,
    name: rig.name,
    url: rig.url,
    issuer: `${rig.provider.issuer}/`,
    hasLoginClient: true,
  });
  expect((await check(["--registered-name", "Another"])).error.message).toContain('not to "Another"');
});

test("a gap in .env is reported, though the Operator's shell would fill it", async () => {
  const check = await deployed({ OVERTOYOU_ISSUER: "" });
  const { status, error } = await check([], rig.provider.variables);
  expect([status, error.message]).toEqual([2, expect.stringContaining("OVERTOYOU_ISSUER is not set")]);
});
