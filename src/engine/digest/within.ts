import { readDigest } from "../bundle/read.ts";
import { withinBytes } from "./budget.ts";
import { bytes } from "./quoting.ts";
import { type Label, showDigest } from "./show.ts";
import { shrink } from "./shrink.ts";

/** The shown Digest within `budgetBytes`. What is least needed goes first, as when it was made. */
export async function digestWithin(received: Label & { path: string }, budgetBytes: number): Promise<string> {
  const digest = await readDigest(received);
  const shown = showDigest(digest, received);
  if (bytes(shown) <= budgetBytes) return shown;
  const added = bytes(shown) - bytes(digest);
  return withinBytes(showDigest(shrink(digest, budgetBytes - added), received), budgetBytes);
}
