import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hookInstalled } from "../../src/engine/wiring/installed.ts";
import { fakeToken } from "../support/credentials.ts";
import { emitKit } from "../support/kits.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";
import { userOf } from "./rig/index.ts";

const NOTHING_SET = { OVERTOYOU_STORE: undefined };
const SERVICE = ["--store", "https://127.0.0.1:9", "--registered-name", "Acme Hand-offs", "--service-dir", "~/deploy"];

async function emitted(flags) {
  const box = sandbox();
  const repository = box.folder("team plugins");
  const store = box.folder("olga", "Dropbox", "Team", "Hand-offs");
  const kit = await emitKit(box.person("olga", NOTHING_SET), repository, flags ?? ["--store", store]);
  return { box, repository, store, kit };
}

async function teammate(box, name, repository) {
  const user = await userOf("claude", box, name, NOTHING_SET);
  await user.client(["plugin", "marketplace", "add", repository]);
  await user.client(["plugin", "install", "acme-handoff@acme-handoff-plugins"]);
  return user;
}

/** Has the client load a skill, and returns it as the model then sees it. */
async function readSkill(user, prompt, skill) {
  user.model.on(prompt, [{ call: ["Skill", { skill: `acme-handoff:${skill}` }] }]);
  await user.say(prompt, { flags: ["--allowedTools", "Skill"] });
  return user.model.last.text;
}

async function runInShell(user, command) {
  user.model.on("Go ahead", [{ shell: command }]);
  await user.say("Go ahead", { session: "latest" });
  return user.model.last.history.findLast(({ kind }) => kind === "result").text;
}

test.each([
  ["a folder", undefined],
  ["the org route", [...SERVICE, "--route", "org"]],
  ["the kit route", [...SERVICE, "--route", "kit"]],
])("Claude Code validates a Kit for %s, and its marketplace", async (_, flags) => {
  const { box, repository, kit } = await emitted(flags);
  const ada = await userOf("claude", box, "ada");
  for (const folder of [repository, kit]) {
    expect((await ada.client(["plugin", "validate", "--strict", folder])).stdout).toContain("Validation passed");
  }
});

test("installed from its marketplace, a Kit hands off in one home and picks up in another, by its skills' commands", async () => {
  const { box, repository, store } = await emitted();
  const [ada, sam] = [await teammate(box, "ada", repository), await teammate(box, "sam", repository)];
  expect(await hookInstalled("claude", ada.context())).toBe(true);
  const secret = fakeToken("kit");
  const note = "Totals are `unchecked`: don't trust $PRICE.";

  const handOff = await readSkill(ada, `Price the lanterns with ${secret}, then hand this over`, "hand-off");
  const command = /^node .* hand-off [\s\S]*?^END_OF_NOTE$/m.exec(handOff)[0].replace("your note", () => note);
  expect(await runInShell(ada, command)).toContain("Nothing was sent");

  const adas = join(ada.home, "Dropbox", "Team", "Hand-offs");
  cpSync(store, adas, { recursive: true });
  const printed = await runInShell(ada, command);
  const handle = readdirSync(adas).find((name) => /[a-z2-7]{16}$/.test(name));
  expect(printed).toContain(handle);

  cpSync(adas, join(sam.home, "Dropbox", "Hand-offs"), { recursive: true });
  const pickUp = await readSkill(sam, `Pick up ${handle}`, "pick-up");
  const digest = await runInShell(sam, /`(node [^`]* pick-up) HANDLE`/.exec(pickUp)[1].concat(` ${handle}`));
  expect(digest).toContain("Price the lanterns");
  expect(digest).toContain("don't trust $PRICE");
  expect(textUnder(join(sam.context().stateFolder, "received")) + sam.model.last.text).not.toContain(secret);
});

test("Claude Code loads every eval case, and its graders tell a skill that fires from one that does not", async () => {
  const { box, kit } = await emitted();
  const ada = await userOf("claude", box, "ada");
  const result = join(box.root, "result.json");
  const fire = (skill) => [{ call: ["Skill", { skill: `acme-handoff:${skill}` }] }];
  ada.model.on("I'm out tomorrow", fire("hand-off")).on("Ada sent me this", fire("checkpoint"));
  const flags = ["--trust-plugin", "--no-publish", "--runs=1", "--ablation=none", "--json", result];
  await ada.client(["plugin", "eval", kit, ...flags], { mayFail: true });

  const { cases } = JSON.parse(readFileSync(result, "utf8"));
  const scores = Object.fromEntries(cases.map(({ name, aggregates }) => [name, aggregates.score]));
  expect(Object.keys(scores).sort()).toEqual(readdirSync(join(kit, "evals")).filter((name) => name !== "results"));
  expect(scores).toMatchObject({ "hands-over": 1, "picks-up": 0, "stays-out-of-a-save": 1 });
});
