import { afterAll, expect, test } from "vitest";
import { emitKit, runContractTest } from "../support/kits.ts";
import { sandbox } from "../support/sandbox.ts";
import { startRig } from "./harness.ts";

const NAME = "Acme Hand-offs";
const rig = await startRig({ name: NAME });
afterAll(rig.stop);

async function emitted(route, name = NAME) {
  const box = sandbox();
  const olga = box.person("olga", { OVERTOYOU_STORE: undefined });
  const repository = box.folder("repo");
  const flags = ["--store", String(rig.url), "--registered-name", name, "--route", route, "--service-dir", "~/deploy"];
  const kit = await emitKit(olga, repository, flags);
  const verify = async (env) => (await olga.json(["kit", "verify", "--repo", repository], { env })).claims;
  return { box, kit, verify };
}

const about = (claims, words) => claims.filter(({ claim }) => words.test(claim)).map(({ standing }) => standing);

test.each(["org", "kit"])("a Kit on the %s route passes its contract test against the real service", async (route) => {
  const { box, kit } = await emitted(route);
  const tokens = { OVERTOYOU_TOKEN: await rig.token("alice"), OVERTOYOU_READER_TOKEN: await rig.token("bob") };
  const { report, ...tally } = await runContractTest(box, kit, tokens);
  expect(tally, report).toEqual({ pass: 6, fail: 0, skipped: 0 });
});

test("verify proves a round trip only for an Operator who is signed in, and leaves nothing behind", async () => {
  const { verify } = await emitted("org");
  expect(about(await verify({}), /real (service|store)/)).toEqual(["not-proven", "not-proven", "proven", "not-proven"]);

  const token = await rig.token("olga");
  const claims = await verify({ OVERTOYOU_TOKEN: token });
  expect(about(claims, /real (service|store)/)).toEqual(["proven", "not-proven", "proven", "proven"]);
  expect((await rig.callTool(token, "overtoyou_list", {})).publications).toEqual([]);
});

test("verify fails when the service answers to another name than the Plan's", async () => {
  const { verify } = await emitted("kit", "Another");
  expect(about(await verify({}), /answers as/)).toEqual(["failed"]);
});
