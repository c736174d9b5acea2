import { createHash } from "node:crypto";

/** Letters and digits that look random and depend only on the seed. */
export const seededText = (seed, length) =>
  createHash("shake256", { outputLength: length * 2 })
    .update(String(seed))
    .digest("base64")
    .replace(/[^A-Za-z0-9]/g, "")
    .slice(0, length);

/** A token that its shape alone gives away. */
export const fakeToken = (seed) => ["ghp", seededText(seed, 36)].join("_");
