import { statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { sandbox } from "../tests/support/sandbox.ts";
import { growSession, realSessions, secretlint } from "./inputs.ts";
import { BARE_NODE, measure, overtoyou } from "./measure.ts";

const box = sandbox(afterAll);
const [ada, bea] = [box.person("ada"), box.person("bea")];
for (const person of [ada, bea]) await person.json(["init"]);

// Everything is on: the session's folder is a repository with an uncommitted change.
ada.git("init");
box.write("ada/project/a.js", "one\n");
ada.git("add", ".");
ada.git("commit", "--message", "Begin");
ada.git("remote", "add", "--fetch", "origin", ada.project);
bea.git("clone", ada.project, ".");
box.write("ada/project/a.js", "two\n");
box.write("ada/project/.git/info/exclude", "*.jsonl\n");

const sessionOf = (megabytes) => growSession(join(ada.project, `${megabytes}.jsonl`), ada.project, megabytes).file;
const [small, large] = [sessionOf(1), sessionOf(100)];
let folders = 0;
const fresh = () => box.folder(`folder-${folders++}`);
const handOff = (name, file, ...flags) => ({
  name,
  command: () => overtoyou("hand-off", "--session", file, "--store", fresh(), ...flags),
});

test("hand-off, 100 MB", () => {
  measure(ada, handOff("`hand-off`, 100 MB", large), secretlint(box, "100.jsonl"), 11);
});

test("hand-off, 1 GB", () => {
  measure(ada, handOff("`hand-off`, 1 GB", sessionOf(1000)), handOff("the 100 MB time", large), 1);
});

test("hand-off, small", () => {
  measure(ada, handOff("`hand-off`, 1 MB, with code", small));
  for (const file of realSessions(1, 3)) {
    const size = `a real ${(statSync(file).size / 1e6).toFixed(2)} MB session`;
    measure(ada, handOff(`\`hand-off\`, ${size}`, file));
    measure(ada, handOff(`\`--dry-run\`, ${size}`, file, "--dry-run"));
  }
});

test("receiving", async () => {
  const sent = await ada.json(["hand-off", "--session", large]);
  const stock = 'tar xzf "$0" -C "$1" && sha256sum "$1"/*.*';
  measure(
    bea,
    { name: "`pick-up`, 100 MB", command: () => overtoyou("pick-up", sent.handle, "--out", fresh()) },
    {
      name: "`tar xzf` and `sha256sum`",
      command: () => ["sh", "-c", stock, join(sent.path, "bundle.tar.gz"), fresh()],
    },
  );

  const brief = await ada.json(["hand-off", "--session", small]);
  measure(bea, { name: "`pick-up`, 1 MB", command: () => overtoyou("pick-up", brief.handle, "--out", fresh()) });
  const apply = () => {
    bea.git("checkout", ".");
    return overtoyou("pick-up", brief.handle, "--apply");
  };
  measure(bea, { name: "`pick-up --apply`, 1 MB", command: apply });
  for (const [size, { handle }, rounds] of [
    ["1 MB", brief, 11],
    ["100 MB", sent, 3],
  ]) {
    const view = () => overtoyou("view", handle, "--no-open", "--out", join(fresh(), "page.html"));
    measure(bea, { name: `\`search\`, ${size}`, command: overtoyou("search", handle, "timeout") }, BARE_NODE, rounds);
    measure(bea, { name: `\`view\`, ${size}`, command: view }, BARE_NODE, rounds);
  }
});

test("encryption", async () => {
  const command = (round) => overtoyou("hand-off", "--session", large, "--to", "bea", "--note", `Round ${round}`);
  measure(ada, { name: "`hand-off --to`, 100 MB", command }, handOff("unencrypted", large), 3);
  const [open, sealed] = [
    await ada.json(["hand-off", "--session", large]),
    await ada.json(["hand-off", "--session", large, "--to", "bea"]),
  ];
  const pickUp = (name, { handle }) => ({ name, command: () => overtoyou("pick-up", handle, "--out", fresh()) });
  measure(bea, pickUp("`pick-up`, 100 MB, encrypted", sealed), pickUp("unencrypted", open), 3);
});
