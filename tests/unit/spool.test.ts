import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Spool, textOf } from "../../src/engine/redact/spool.ts";
import { sandbox } from "../support/sandbox.ts";

const TEXTS = [
  "",
  "plain",
  "café ÿ",
  "→ 密",
  "half \ud83e a pair",
  "\ufeff\0",
  "x".repeat(3 << 20),
  "→".repeat(1 << 20),
];

test.each([
  ["each on a page of its own", () => true],
  ["on pages as they fill", (spool) => spool.isFull],
  ["never written", () => false],
])("texts come back as they went in, %s", (_, endsPage) => {
  const spool = new Spool(sandbox().root);
  const added = [...TEXTS, ...TEXTS].map((text, tag) => ({ text, tag }));
  for (const { text, tag } of added) {
    spool.add(text, tag);
    if (endsPage(spool)) spool.flush();
  }
  const read = [];
  for (const entries of spool.pages()) read.push(...entries.map((entry) => ({ text: textOf(entry), tag: entry.tag })));
  expect(read).toEqual(added);
});

test("text that is not yet redacted lies in a file for its owner alone", () => {
  const folder = sandbox().folder("scratch");
  const spool = new Spool(folder);
  spool.add("private");
  spool.flush();
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
});

test.runIf(process.platform !== "win32")("reading pages leaves no file open", () => {
  const spool = new Spool(sandbox().root);
  for (let page = 0; page < 100; page++) spool.flush();
  const before = readdirSync("/dev/fd").length;
  expect([...spool.pages()]).toHaveLength(101);
  expect(readdirSync("/dev/fd").length).toBeLessThan(before + 50);
});

test("the disk is given back while the pages are read, and no page is lost to that", async () => {
  const folder = sandbox().folder("scratch");
  const spool = new Spool(folder);
  const texts = Array.from({ length: 30 }, (_, page) => `page ${page}`);
  for (const text of texts) {
    spool.add(text);
    spool.flush();
  }
  const files = readdirSync(folder).length;
  const pages = spool.pages().map((entries) => entries.map(textOf).join());
  const read = texts.slice(0, 20).map(() => pages.next().value);
  await expect.poll(() => readdirSync(folder).length).toBeLessThan(files - 1);
  expect([...read, ...pages]).toEqual([...texts, ""]);
  await expect.poll(() => readdirSync(folder)).toEqual([]);
});
