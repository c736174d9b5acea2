import { expect, test } from "vitest";
import { findCollision, nameFault } from "../../src/engine/bundle/names.ts";
import { LIMITS } from "../../src/engine/limits.ts";

test.each([
  "notes with spaces.txt",
  " leading space",
  "résumé/naïve.md",
  "cafe\u0301.txt",
  "設計/メモ.md",
  "می\u200cخواهم.txt",
  "👩\u200d💻.png",
  ".gitignore",
  ".github/workflows/ci.yml",
  "my.git",
  "git~",
  "git~1x",
  "..a/a..b",
  "console.log",
  "icon.txt",
  "com10",
  "nul_.txt",
  "app/[id]/(group)/{a,b}+#%.tsx",
])("%s is an ordinary name", (name) => expect(nameFault(name, LIMITS)).toBeUndefined());

test.each([
  ["a\tb", "control character"],
  ["a\nb", "control character"],
  ["a\x7f", "control character"],
  ["a\u0085", "control character"],
  ["a\udc00", "not valid Unicode"],
  ["a/../b", "empty part"],
  ["a/.\u200c./b", "empty part"],
  ["/a", "empty part"],
  ...[...'\\:*?"<>|'].map((character) => [`a${character}b`, "Windows forbids"]),
  ["a./b", "dot or a space"],
  ["a /b", "dot or a space"],
  ...["con", "PRN.tar.gz", "Aux .txt", "nul  .txt", "COM0", "lpt9.log", "COM¹", "conin$", "CONOUT$"].map((name) => [
    `a/${name}`,
    "reserved on Windows",
  ]),
  ["a/.Git/config", "git's own"],
  ["git~12", "git's own"],
])("%j %s", (name, fault) => expect(nameFault(name, LIMITS)).toContain(fault));

test("each limit on a name is in bytes or levels, and is met exactly", () => {
  const limits = { ...LIMITS, memberPathBytes: 300, memberPathDepth: 3 };
  const longest = `${"é".repeat(127)}a`;
  expect(nameFault(longest, limits)).toBeUndefined();
  expect(nameFault(`${longest}a`, limits)).toContain("part longer than 255 bytes");
  expect(nameFault(`${longest}/${"a".repeat(44)}`, limits)).toBeUndefined();
  expect(nameFault(`${longest}/${"a".repeat(45)}`, limits)).toContain("longer than 300 bytes");
  expect(nameFault("a/b/c", limits)).toBeUndefined();
  expect(nameFault("a/b/c/d", limits)).toContain("more than 3 levels");
});

test.each([
  ["straße", "STRASSE"],
  ["ẞ", "ß"],
  ["σ", "ς"],
  ["a\u200db", "ab"],
  ["ǰ\u0323", "J\u0323\u030c"],
  ["α\u0345\u0301", "α\u0301\u0345"],
  ["a/b/c", "a/B/d"],
  ["a/b", "a/b/c"],
])("%s collides with %s", (one, other) => {
  expect(findCollision([one, "a-b", "a/b.c", other])?.toSorted()).toEqual([one, other].toSorted());
});
