import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox, textUnder } from "../support/sandbox.ts";
import { opencodeDependencies } from "./rig/clients.ts";
import { REAL_HOSTS, userOf } from "./rig/index.ts";

test.each(REAL_HOSTS)("inside %s, hand-off finds that very session among several", async (host) => {
  const box = sandbox();
  const ada = await userOf(host, box, "ada");
  const out = join(ada.project, "out");
  ada.model.on("Hand this over.", [{ shell: "overtoyou hand-off --no-code --dry-run --out out" }]);
  await ada.say("An unrelated session.");
  await ada.say("Hand this over.");

  expect(existsSync(out), ada.model.last.history.at(-1).text).toBe(true);
  expect(textUnder(out)).toContain("Hand this over.");
  expect(textUnder(out)).not.toMatch(/unrelated|--dry-run/);
  expect((await ada.json(["sessions"])).sessions.map((session) => session.host)).toEqual([host, host]);
});

test("asking OpenCode for its sessions runs none of the project's plugins", async () => {
  const box = sandbox();
  const ada = await userOf("opencode", box, "ada");
  await ada.say("Some work.");
  const trace = join(box.root, "plugin-ran");
  const plugin = `import { writeFileSync } from "node:fs"; writeFileSync("${trace}", ""); export const Plugin = async () => ({});`;
  box.write("ada/project/.opencode/plugins/trace.js", plugin);
  for (const file of Object.entries(opencodeDependencies("project/.opencode"))) ada.configure(...file);

  const { handle } = await ada.json(["hand-off", "--no-code"]);
  expect(await ada.json(["pick-up", handle, "--resume", "opencode"])).toMatchObject({ ok: true });
  expect(existsSync(trace)).toBe(false);
  await ada.say("More work.");
  expect(existsSync(trace)).toBe(true);
});
