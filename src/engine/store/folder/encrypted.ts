import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { lentChunks, sha256, writeMeasured } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { ifMissing } from "../../errors.ts";
import { encodeStored, FORMAT, parseStored, sha256Schema } from "../../formats.ts";
import { makePrivateFolder, OWNER_ONLY, withScratch } from "../../scratch.ts";
import { encrypt } from "../age.ts";
import { codeOf } from "../handle.ts";
import type { Draft } from "../store.ts";
import { type Published, publishIn, recognise } from "./publish.ts";
import { survey } from "./survey.ts";

const sentSchema = z.object({ format: z.literal(FORMAT), size: z.int(), sha256: sha256Schema });

/** Encrypting gives other bytes each time and the folder must not show what is the same, so this machine remembers. */
export async function publishEncrypted(store: string, draft: Draft, keys: string[], context: Context) {
  const folder = await makePrivateFolder(join(context.stateFolder, "encrypted"));
  const memory = join(folder, `${sha256([store, draft.id, ...keys.toSorted()].join("\n"))}.json`);
  return (
    (await sentBefore(memory, store, context)) ??
    withScratch(context, async (scratch) => {
      context.progress({ step: "Encrypting" });
      const file = join(scratch, "encrypted");
      const sent = await writeMeasured(file, await encrypt(lentChunks(draft.file), keys));
      await writeFile(memory, encodeStored(sent), { mode: OWNER_ONLY.file });
      const { sender, expires } = draft;
      return publishIn(store, { handle: codeOf(sent.sha256), file, ...sent, sender, expires }, context);
    })
  );
}

async function sentBefore(memory: string, store: string, context: Context): Promise<Published | undefined> {
  const bytes = await readFile(memory).catch(ifMissing);
  const sent = bytes && parseStored(bytes, sentSchema, "This machine's note of a hand-off");
  if (!sent) return undefined;
  const handle = codeOf(sent.sha256);
  const found = await survey({ handle, path: join(store, handle) }, context);
  return found && recognise(found, sent, context);
}
