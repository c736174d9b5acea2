import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/engine/limits.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";

test("a session that a second thread scans gives the same bundle as on one core, with values learned there", async () => {
  const box = sandbox();
  const dana = box.person("dana");
  const password = `${seededText(1, 12)}42`;
  const session = new ClaudeSession("/srv/project").user(`I tried ${password} at first.`);
  const filler = "An ordinary line of output.\n".repeat(4000);
  for (let step = 0; step * filler.length < 3 * LIMITS.oneThreadBytes; step++) {
    session.shell(`./step ${step}`, `${filler}${fakeToken(step)}`);
  }
  const file = session.shell("cat .env", `DB_PASSWORD=${password}\ndoor 4711`).save(join(box.root, "session.jsonl"));
  const redaction = { patterns: [{ id: "door", pattern: "door \\d{4}" }] };
  box.write("dana/.config/overtoyou/config.json", JSON.stringify({ redaction }));

  const out = join(box.root, "out");
  const threaded = await dana.json(["hand-off", "--session", file, "--dry-run", "--out", out]);
  expect(textUnder(out)).not.toMatch(new RegExp(`${password}|ghp_|door 4711`));
  const oneCore = box.write("one-core.cjs", 'require("node:os").availableParallelism = () => 1;');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(oneCore)}` };
  expect(await dana.json(["hand-off", "--session", file, "--dry-run"], { env })).toMatchObject({ id: threaded.id });
});
