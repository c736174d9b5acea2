// Moving a bundle that has neither artifacts nor code into a folder that is already there.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moveIntoPlace } from "../../src/engine/bundle/destination.ts";
import { packFiles, unpackBytes } from "../support/bundles.ts";
import { intercept, systemError } from "../support/faults.ts";
import { sandbox } from "../support/sandbox.ts";

const MEMBERS = ["digest.md", "manifest.json", "transcript.jsonl"];

async function scene() {
  const space = sandbox();
  const { path, manifest } = await unpackBytes((await packFiles(space.root)).bytes, space.root);
  const out = space.folder("out");
  return { space, path, out, move: () => moveIntoPlace(path, manifest, out) };
}

test("an empty folder is filled and not replaced, since a shell may stand in it", async () => {
  const { out, move } = await scene();
  const { ino } = statSync(out);
  await move();
  expect([statSync(out).ino, readdirSync(out)]).toEqual([ino, MEMBERS]);
});

test("the receiver's own code is not passed off as part of the hand-off", async () => {
  const { space, out, move } = await scene();
  space.write("out/code/main.ts", "my own");
  await expect(move()).rejects.toMatchObject({
    code: "output-not-empty",
    message: expect.stringContaining(`${join(out, "code")} is not part of this hand-off.`),
  });
  expect(readdirSync(out)).toEqual(["code"]);
});

test("a killed pick-up's copy may be cleared away by another pick-up first", async () => {
  const { path, out, move } = await scene();
  const gone = `.overtoyou-${2 ** 30}-${"0".repeat(36)}`;
  intercept("rename", (rename, from, to) =>
    from.startsWith(path) ? Promise.reject(systemError("EXDEV")) : rename(from, to),
  );
  intercept("readdir", async (readdir, folder) => [...(await readdir(folder)), ...(folder === out ? [gone] : [])]);
  await move();
  expect(readdirSync(out)).toEqual(MEMBERS);
});
