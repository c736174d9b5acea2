import { chmodSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { handOff, pickUp } from "../../src/engine/index.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { runs } from "../support/runs.ts";
import { filesUnder, sandbox, textUnder } from "../support/sandbox.ts";

const machineOf = ({ env, project }) => ({ env, cwd: project });
const FILLER = "Some words that push what follows towards the place where a Digest cuts. ";

/** Each way in which a text gets into a hand-off. `options` are the sender's flags. */
const PLACES = {
  prompt: (text, session) => session.user(text),
  reply: (text, session) => session.say(`The cause is this: ${text}`),
  command: (text, session) => session.shell(`npm test -- ${text}`, "1 failed", 1),
  output: (text, session) => session.shell("npm test", `FAIL ${text}`, 1),
  key: (text, session) => session.tool("mcp__vault__put", { [text]: true }, "stored"),
  "tool name": (text, session) => session.tool(text, {}, "done"),
  "file name": (text, session) => session.write(`${text}.txt`, "hello"),
  edit: (text, session) => session.edit("a.js", "old", text),
  todo: (text, session) => session.tool("TodoWrite", { todos: [{ content: text, status: "pending" }] }),
  plan: (text, session) => session.tool("ExitPlanMode", { plan: `# ${text}` }, "User has approved your plan."),
  compaction: (text, session) => session.compact(text),
  branch: (text, session) => session.user("go on", { gitBranch: text }),
  title: (text, session) => session.records.push({ type: "custom-title", customTitle: text }),
  "unknown record": (text, session) => session.records.push({ type: text }),
  note: (text, _, options) => Object.assign(options, { note: text }),
};

test("no part of a planted credential is in any byte that is stored, received or returned", async () => {
  const planting = fc.record({ place: fc.constantFrom(...Object.keys(PLACES)), lead: fc.nat(700) });
  const property = fc.property(
    fc.nat(),
    fc.boolean(),
    fc.array(planting, { minLength: 1, maxLength: 8 }),
    async (seed, shaped, plantings) => {
      const box = sandbox();
      const [ada, bea] = [box.person("ada"), box.person("bea")];
      // A value with no shape is labelled once, at the very end, and must go from everywhere before.
      const secret = shaped ? fakeToken(seed) : `${seededText(seed, 20)}x7Q`;
      const session = new ClaudeSession("/home/ada/shop");
      const options = {};
      for (const { place, lead } of plantings) {
        PLACES[place](`${FILLER.repeat(10).slice(0, lead)} ${secret}`, session, options);
      }
      session.user("Show the settings.").shell("cat settings", shaped ? "none" : `DB_PASSWORD=${secret}`);

      const sent = await handOff({ ...options, session: session.save(join(box.root, "s.jsonl")) }, machineOf(ada));
      const received = await pickUp({ target: sent.handle }, machineOf(bea));
      const everything = [
        JSON.stringify([sent, received]),
        gunzipSync(readFileSync(join(sent.path, "bundle.tar.gz"))),
        ...[box.store, ada.home, bea.home].flatMap((folder) => [filesUnder(folder), textUnder(folder)]),
      ]
        .join("\n")
        .toLowerCase();
      expect(everything).toContain("show the settings");
      for (let at = 0; at + 10 <= secret.length; at++) {
        expect(everything.includes(secret.slice(at, at + 10).toLowerCase()), `from character ${at}`).toBe(false);
      }
    },
  );
  await fc.assert(property, runs(30));
});

const rotated = (items, by) => [...items.slice(by % (items.length || 1)), ...items.slice(0, by % (items.length || 1))];
const withKeysMoved = (by) => (_, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(rotated(Object.entries(value).reverse(), by))
    : value;

test("the id does not depend on key order, artifact order, mtimes, umask, time zone or locale", async () => {
  const session = new ClaudeSession("/home/ada/shop")
    .user("Sort the names: Ärger, Zoo, İzmir, ırmak.")
    .tool("mcp__db__query", { b: fakeToken(1), a: fakeToken(2), nested: { z: 1e21, ä: 0.5, I: [] } }, "3 rows")
    .shell("npm test", "1,234 passed")
    .say("They are sorted.");
  const artifacts = ["Zoo.txt", "ärger.txt", "Index.txt", "ıi.txt", "10.txt", "9.txt"];

  async function idUnder({ order, mtime, umask, zone, locale }) {
    const box = sandbox();
    const ada = box.person("ada", { TZ: zone, LANG: locale, LC_ALL: locale });
    const lines = session.records.map((record) => `${JSON.stringify(record, withKeysMoved(order))}\n`);
    const file = box.write("s.jsonl", lines.join(""));
    const paths = rotated(artifacts, order).map((name) => box.write(`ada/project/${name}`, name));
    for (const path of [file, ...paths]) {
      chmodSync(path, 0o666 & ~umask);
      utimesSync(path, mtime, mtime);
    }
    const env = { NODE_OPTIONS: `--import=data:text/javascript,process.umask(${umask})` };
    const flags = paths.flatMap((path) => ["--artifact", path]);
    return (await ada.json(["hand-off", "--session", file, ...flags], { env })).id;
  }

  const expected = await idUnder({ order: 0, mtime: 0, umask: 0o022, zone: "UTC", locale: "C" });
  expect(expected).toMatch(/^[0-9a-f]{64}$/);
  const machine = fc.record({
    order: fc.integer({ min: 1, max: 30 }),
    mtime: fc.nat(2e9),
    umask: fc.constantFrom(0o000, 0o027, 0o077),
    zone: fc.constantFrom("Pacific/Kiritimati", "America/Adak", "Asia/Kathmandu"),
    locale: fc.constantFrom("tr_TR.UTF-8", "sv_SE.UTF-8", "ar_EG.UTF-8", "de_DE.UTF-8"),
  });
  await fc.assert(
    fc.property(machine, async (settings) => void expect(await idUnder(settings)).toBe(expected)),
    runs(5),
  );
});
