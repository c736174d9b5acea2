import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toBech32 } from "@exodus/bytes/bech32.js";
import { identityToRecipient } from "age-encryption";

/** Gives a machine the age identity that `seed` makes, in the file that the first release wrote. */
export async function installIdentity(seed, { configFolder }) {
  const secret = toBech32("age-secret-key-", createHash("sha256").update(seed).digest()).toUpperCase();
  const text = `# created: 2027-01-04T09:00:00.000Z\n# public key: ${await identityToRecipient(secret)}\n${secret}\n`;
  mkdirSync(configFolder, { recursive: true });
  writeFileSync(join(configFolder, "identity.txt"), text);
}
