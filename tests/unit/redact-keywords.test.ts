// Where the rules are sent to look.
import { expect, test } from "vitest";
import { Keywords } from "../../src/engine/redact/keywords.ts";
import { longRuns, lowBytes } from "../../src/engine/redact/prefilter.ts";

const keywords = new Keywords();
for (const word of ["\\", "pw\b", "key", "password", "пароль"]) keywords.add(word, word.replace("\b", ""));

test.each([
  ["PassWord, KEY", ["password 0", "key 10"]],
  ["a\\b", ["\\ 1"]],
  ["pw pwa pwz pwX pw{ pw", ["pw 0", "pw 11", "pw 15", "pw 19"]],
  ["ПАРОЛЬ паровоз", ["пароль 0"]],
  // The low bytes of these letters spell "key".
  ["ūťŹ", []],
  ["passwor", []],
])("%j holds the keywords %j", (text, expected) => {
  const found = [];
  keywords.search(text, lowBytes(text), (word, at) => found.push(`${word} ${at}`));
  expect(found).toEqual(expected);
});

test("a keyword at every position of a long text is found at each", () => {
  const text = "\\".repeat(40_000);
  let found = 0;
  keywords.search(text, lowBytes(text), (_, at) => {
    if (at === found) found++;
  });
  expect(found).toBe(text.length);
});

test.each([
  ["osprey-nest-471108", true],
  ["aBcDeFghijklmnop", true],
  [`${"aB-".repeat(10)}${"osprey-".repeat(9)}`, true],
  ["qzxkvjwpfhgybmdncrlt", true],
  ["QZXKVJWPFHGYBMDNCRLT", true],
  ["qzxKVJWPFHgybmdncRLT", true],
  ["qzxKVJW-PFHgy_bmdncr", true],
  ["ospreyNestingSiteNearby2", true],
  ["ospreyNestingSiteNearby", false],
  ["osprey-nesting-Site-nearby", false],
  ["OSPREY_NESTING_SITE_NEARBY", false],
  ["ospreyNesting-siteNearby-theRiver", false],
  ["a1b2c3d4e5f6g7h", false],
])("whether %s is a run that could be random or encoded: %s", (text, expected) => {
  for (const margin of [0, 100, 180]) {
    const placed = " ".repeat(margin) + text + " ".repeat(margin / 10);
    expect(longRuns(lowBytes(placed), placed.length)).toEqual(expected ? [margin, margin + text.length] : []);
  }
});
