import { createRandom, LEAK_LENGTH } from "../support/random.ts";
import { BARE, COOKIE, HOME_FILES, KEY_FILE, LABELLED, LOGIN, SENT } from "./contexts.ts";
import { ADDRESSES, COOKIES, KEY_FILES, PASSWORDS, UNPREFIXED } from "./kinds.ts";
import { PREFIXED } from "./tokens.ts";

/**
 * Every kind in every context that suits it, each with a fresh value.
 * `secrets` are the random parts as they read in `text`: vendor prefixes and account ids
 * are left out, and an encoded secret is given in its encoded form.
 */
export function plantedCases(seed) {
  const random = createRandom(seed);
  const groups = [
    ...Object.entries(PREFIXED).map(([family, kinds]) => [family, kinds, { ...LABELLED, ...BARE, ...SENT }]),
    ...Object.entries(ADDRESSES).map(([family, kinds]) => [family, kinds, { ...LABELLED, ...BARE }]),
    ["unprefixed-key", UNPREFIXED, { ...LABELLED, ...SENT }],
    ["password", PASSWORDS, { ...LABELLED, ...LOGIN }],
    ["cookie", COOKIES, COOKIE],
    ["private-key", KEY_FILES, KEY_FILE],
  ];
  const all = [];
  for (const [family, kinds, contexts] of groups) {
    for (const [kind, name, format] of kinds) {
      const homes = HOME_FILES.filter(([, holds]) => holds.includes(kind)).map(([context, , place]) => [
        context,
        place,
      ]);
      for (const [context, place] of [...Object.entries(contexts), ...homes]) {
        const drawn = typeof format === "string" ? random.fill(format) : format(random);
        const placed = place({ name, ...drawn }) ?? { secrets: [] };
        const { text, secrets } = typeof placed === "string" ? { text: placed, secrets: drawn.secrets } : placed;
        const long = secrets.filter((secret) => secret.length >= LEAK_LENGTH);
        if (long.length > 0) all.push({ kind, family, context, text, secrets: long });
      }
    }
  }
  return all;
}
