// The redactor on input that is meant to make patterns backtrack: ten times the text may take ten times as long.
import { expect, test } from "vitest";
import { Redactor } from "../src/engine/redact/redactor.ts";
import { RULES } from "../src/engine/redact/rules/index.ts";
import { LONG_RUN } from "../src/engine/redact/rules/rule.ts";
import { createRandom } from "../tests/support/random.ts";

const redact = (text) => new Redactor().redact(text);
const repeated = (unit) => (length) => unit.repeat(Math.ceil(length / unit.length));

async function cpuMs(work, text) {
  const before = process.cpuUsage();
  await work(text);
  return process.cpuUsage(before).user / 1000;
}

/** Linear work grows tenfold, and quadratic work a hundredfold. */
async function growsTooFast(work, make, length) {
  const large = await cpuMs(work, make(length));
  if (large < 30) return false;
  const small = await cpuMs(work, make(length / 10));
  return Math.min(large, await cpuMs(work, make(length))) > 35 * Math.max(small, 1);
}

test("the measure notices a quadratic pattern", async () => {
  expect(await growsTooFast((text) => /a+b/.test(text), repeated("a"), 30_000)).toBe(true);
});

const LINES = {
  "`a`": "a",
  "`token`": "token",
  "`token=`": "token=",
  "table headers": "name,password,secret, note\n",
  "table headers of two words": "name,SIM pin\n",
  spaces: " ",
  backslashes: "\\",
  base64: createRandom(1).bytes(30_000).toString("base64"),
  "PEM headers": ["-----BEGIN", "PRIVATE KEY-----"].join(" "),
};

test.each(Object.entries(LINES))("a megabyte line of %s", async (name, unit) => {
  expect(await growsTooFast(redact, repeated(unit), 1e6)).toBe(false);
  console.log(
    `| Redact a 1 MB line of ${name} | ${(await cpuMs(redact, repeated(unit)(1e6))).toFixed(0)} ms | | CPU time |`,
  );
});

test("a long credential that repeats itself, inside more of the same", async () => {
  const make = (length) => `vault login ${repeated("a1B")(length / 4)}\nsee ${repeated("a1B")(length / 2)}`;
  expect(await growsTooFast(redact, make, 1e6)).toBe(false);
});

test("each rule's keyword and example: repeated, and before a long run", async () => {
  const { fill } = createRandom(1);
  const units = RULES.flatMap(({ keywords, catches }) => [
    ...(keywords === LONG_RUN ? [] : [keywords[0].replace("\b", "")]),
    fill(catches[0]).value.split("«")[0],
  ]);
  const slow = [];
  for (const unit of new Set(units.filter(Boolean))) {
    const tails = [" ", "a", "a1B", "\n"].map((filler) => (length) => unit + repeated(filler)(length));
    for (const make of [repeated(unit), ...tails]) if (await growsTooFast(redact, make, 60_000)) slow.push(make(60));
  }
  expect(slow).toEqual([]);
});
