// Rules look back and ahead by a fixed reach, which a short text never exceeds.
import { test } from "vitest";
import { RULES } from "../../../src/engine/redact/rules/index.ts";
import { expectMarked } from "../../support/marked.ts";
import { createRandom } from "../../support/random.ts";

const FILLER = "And so on, at some length.\n".repeat(200);
const EXAMPLES = RULES.flatMap(({ catches, spares }) => [...catches, ...spares]);

test.each(EXAMPLES)("amid a long text: %j", (template) =>
  expectMarked(`${FILLER}\n${createRandom(template.length).fill(template).value}\n\n${FILLER}`),
);
