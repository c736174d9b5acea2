// This machine's age identity, kept as `age-keygen` writes one so that the stock `age` command can use it.
import { randomUUID } from "node:crypto";
import { link, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure, ifMissing, systemCode } from "../errors.ts";
import { renamePatiently } from "../rename.ts";
import { makePrivateFolder, OWNER_ONLY, removingAfterwards } from "../scratch.ts";
import { decodeText } from "../text.ts";

export interface Identity {
  secret: string;
  /** The public half, `age1...`. */
  key: string;
}

export const identityFile = (context: Context): string => join(context.configFolder, "identity.txt");

export async function readIdentity(context: Context): Promise<Identity | undefined> {
  const bytes = await readFile(identityFile(context)).catch(ifMissing);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  const secret = /^\s*(AGE-SECRET-KEY-1[0-9A-Z]{58})\s*$/m.exec(text)?.[1];
  // The comment spares loading the age library on every run.
  const key = /^# public key: (age1[0-9a-z]{58})\s*$/m.exec(text)?.[1];
  if (secret && key) return { secret, key };
  throw badIdentity(context);
}

export const badIdentity = (context: Context): Failure =>
  new Failure("bad-settings", `${identityFile(context)} is not an identity file as age-keygen writes it.`, {
    remedy: "Restore it from a backup. Or delete it and run `overtoyou init`: what was sent to it then stays closed.",
  });

/** Makes the identity if there is none. One that exists is never replaced, also when two commands race. */
export async function ownIdentity(context: Context): Promise<Identity> {
  const existing = await readIdentity(context);
  if (existing) return existing;
  const { generateX25519Identity, identityToRecipient } = await import("age-encryption");
  const secret = await generateX25519Identity();
  const text = `# created: ${context.now().toISOString()}\n# public key: ${await identityToRecipient(secret)}\n${secret}\n`;
  const temporary = join(await makePrivateFolder(context.configFolder), `identity-${randomUUID()}`);
  await removingAfterwards(temporary, async () => {
    await writeFile(temporary, text, { mode: OWNER_ONLY.file, flush: true });
    await link(temporary, identityFile(context)).catch(async (error) => {
      // Not every file system has hard links.
      if (systemCode(error) !== "EEXIST") await renamePatiently(temporary, identityFile(context));
    });
  });
  return ownIdentity(context);
}
