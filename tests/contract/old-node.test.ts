import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

test.each([
  [["list"], 2],
  [["hook", "--host", "claude"], 0],
])("%j says what to do under an older Node, and exits %i", async (args, exit) => {
  const box = sandbox();
  const older = box.write("older.cjs", 'Object.defineProperty(process.versions, "node", { value: "24.1.0" });');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(older)}` };
  const { status, stdout, stderr } = await box.person("dana").run(args, { env });
  expect([status, stdout]).toEqual([exit, ""]);
  expect(stderr).toMatch(/needs Node 26 or later[\s\S]*PATH/);
});
