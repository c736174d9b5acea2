import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, textUnder } from "../support/sandbox.ts";

/** A string that is followed by a function, as the title of a test is. */
const TITLE = /\(\s*"((?:[^"\\\n]|\\.)+)",\s*(?:async )?\(/g;

test("each guarantee in SECURITY.md names tests, and they exist", () => {
  const titles = [...textUnder(join(REPOSITORY, "tests")).matchAll(TITLE)].map(([, title]) => title);
  const rows = readFileSync(join(REPOSITORY, "SECURITY.md"), "utf8").match(/^\| (?!Guarantee|-).*/gm);
  const named = rows.flatMap((row) => row.match(/(?<=“)[^”]+/g) ?? `no test in: ${row}`);
  expect(named.filter((words) => !titles.some((title) => title.includes(words)))).toEqual([]);
});
