import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { REPOSITORY, sandbox } from "../tests/support/sandbox.ts";
import { growSession } from "./inputs.ts";
import { measureCall } from "./measure.ts";

test("the built library", async () => {
  const { handOff, pickUp, redact } = await import(pathToFileURL(join(REPOSITORY, "dist", "index.mjs")).href);
  const box = sandbox();
  const { env, project: cwd } = box.person("ada");
  const { file: session } = growSession(join(box.root, "session.jsonl"), cwd, 1);
  const sent = [];
  await measureCall("Library `handOff`, 1 MB", async (round) => {
    sent.push(await handOff({ session, note: `Round ${round}` }, { env, cwd }));
  });
  await measureCall("Library `pickUp`, 1 MB", (round) => pickUp({ target: sent[round].handle }, { env, cwd }));
  const text = readFileSync(session, "utf8");
  await measureCall("Library `redact`, 1 MB", () => redact(text, {}, { env }));
  await measureCall("Library `redact`, 1 kB", () => redact(text.slice(0, 1000), {}, { env }));
});
