import { randomBytes, randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MEMBER } from "../bundle/manifest.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { sampleSession } from "../hosts/claude/sample.ts";
import { withScratch } from "../scratch.ts";
import { loadSettings, type SettingsOptions } from "../settings.ts";
import { openStore } from "../store/open.ts";
import { handOff } from "./hand-off.ts";
import { receive } from "./receive.ts";

/** Hands a made-up session through the real store, picks it up as `reader`, checks what arrived, and removes it. */
export async function proveRoundTrip(options: SettingsOptions, context: Context, reader = context): Promise<void> {
  const store = await openStore(await loadSettings(options, context), context);
  const planted = randomBytes(18).toString("hex");
  const witness = randomUUID();
  await withScratch(context, async (scratch) => {
    const session = join(scratch, "session.jsonl");
    await writeFile(session, sampleSession(`A test of the store, run ${witness}.`, `export API_TOKEN=${planted}`));
    const sent = await handOff({ ...options, session }, context);
    try {
      const { id, path } = await receive({ ...options, target: sent.handle, out: join(scratch, "received") }, reader);
      const transcript = await readFile(join(path, MEMBER.transcript), "utf8");
      if (id !== sent.id || !transcript.includes(witness))
        throw new Failure("bug", "What was picked up is not what was handed off.");
      if (transcript.includes(planted)) throw new Failure("bug", "The made-up credential was not redacted.");
    } finally {
      await store.discard(sent.handle);
    }
  });
}
