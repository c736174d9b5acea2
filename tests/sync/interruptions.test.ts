// Real processes, stopped at every step or run side by side. Too many for `npm test`.
import { existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { ClaudeSession } from "../support/claude-session.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

const PRELOAD = new URL("signal-at-step.mjs", import.meta.url).href;
const MEMBERS = ["digest.md", "manifest.json", "transcript.jsonl"];
const SIGNALS = ["SIGKILL", "SIGINT"];

function scene() {
  const space = sandbox();
  const [alice, bob] = [space.person("alice"), space.person("bob")];
  const handOff = (goal) => {
    const file = new ClaudeSession(alice.project)
      .user(goal)
      .say("Done.")
      .save(join(space.root, `${goal}.jsonl`));
    return ["hand-off", "--session", file];
  };
  return { space, alice, bob, handOff };
}

const namesUnder = (folder) => (existsSync(folder) ? filesUnder(folder).map((file) => relative(folder, file)) : []);
const temporaries = (space) =>
  namesUnder(space.root).filter((name) => /scratch\/|\.tmp$/.test(name) && !name.includes("begun/"));

/** Runs the command stopped at its first step, then at its second, until it gets to its end. */
async function atEveryStep(who, args, signal, check) {
  for (let step = 1; ; step++) {
    const env = { NODE_OPTIONS: `--import=${PRELOAD}`, STEP: String(step), SIGNAL: signal };
    const { status } = await who.run(args, { env });
    if (status === 0) return expect(step).toBeGreaterThan(8);
    expect(status).toBeNull();
    await check();
  }
}

test.each(SIGNALS)(
  "%s at any step of hand-off leaves nothing half made, and the same command succeeds",
  async (signal) => {
    const { space, alice, bob, handOff } = scene();
    const args = handOff("Fix the retry loop");
    const { handle } = await alice.json([...args, "--dry-run"]);
    const outcomes = new Set();
    await atEveryStep(alice, args, signal, async () => {
      if (signal === "SIGINT") expect(temporaries(space)).toEqual([]);
      if (signal === "SIGINT") expect(existsSync(join(space.store, handle))).toBe(namesUnder(space.store).length > 0);
      outcomes.add((await bob.json(["pick-up", handle])).status);
      expect(await alice.json(args)).toMatchObject({ status: 0, handle });
      expect(namesUnder(join(space.store, handle))).toEqual(["bundle.tar.gz", "publication.json", "start-here.html"]);
      expect(temporaries(space)).toEqual([]);
      rmSync(join(space.store, handle), { recursive: true });
    });
    expect([...outcomes]).toEqual([8, 6, 0]);
  },
);

test.each(SIGNALS)(
  "%s at any step of pick-up leaves all of it or none, and the same command succeeds",
  async (signal) => {
    const { space, alice, bob, handOff } = scene();
    const out = join(bob.project, "out");
    const args = ["pick-up", (await alice.json(handOff("Fix the retry loop"))).handle, "--out", out];
    await atEveryStep(bob, args, signal, async () => {
      if (signal === "SIGINT") expect(temporaries(space)).toEqual([]);
      expect([[], MEMBERS]).toContainEqual(namesUnder(out));
      expect((await bob.json(args)).status).toBe(0);
      expect([namesUnder(out), temporaries(space)]).toEqual([MEMBERS, []]);
      rmSync(out, { recursive: true });
    });
  },
);

test("twenty processes at once, with the same and with different sessions, lose nothing", async () => {
  const { space, alice, bob, handOff } = scene();
  const commands = Array.from({ length: 20 }, (_, index) => handOff(index % 2 ? "The same goal" : `Goal ${index}`));
  const sent = await Promise.all(commands.map((args, index) => (index % 4 === 1 ? bob : alice).json(args)));
  const ids = new Map(sent.map(({ handle, id }) => [handle, id]));
  expect([ids.size, namesUnder(space.store).length, temporaries(space)]).toEqual([11, 33, []]);
  for (const [handle, id] of ids) expect(await bob.json(["pick-up", handle])).toMatchObject({ status: 0, id });
});
