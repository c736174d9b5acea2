import { describe, expect, test } from "vitest";
import { parseExpiry } from "../../src/engine/store/expiry.ts";
import { handleMatches, makeHandle, parseHandle } from "../../src/engine/store/handle.ts";
import { sha256 } from "../support/raw-tar.ts";

const ID = sha256("abc");
const CODE = "xj4bnp4pahh6uqkb";
const HANDLE = `fix-the-retry-loop-${CODE}`;

test.each([
  ["Fix the retry loop!", "fix-the-retry-loop"],
  ["Rotate [redacted:github-token#1] in CI", "rotate-in-ci"],
  ["Cut in a placeholder [redacted:github-to", "cut-in-a-placeholder"],
  ["Größe des Café-Menüs, don't", "grosse-des-cafe-menus-dont"],
  ["修复 OAuth 登录", "oauth"],
  ["Исправить вход", "session"],
  ["", "session"],
  ["../../CON", "con"],
  ["Make the importer accept spreadsheets as well", "make-the-importer-accept"],
  ["x".repeat(100), "x".repeat(32)],
])("the title %j gives the slug %s", (title, slug) => expect(makeHandle(title, ID)).toBe(`${slug}-${CODE}`));

test("a handle and its copies pin the id, whatever the slug", () => {
  for (const handle of [HANDLE, `${HANDLE}-2`, CODE, `${"a".repeat(16)}-${CODE}`]) {
    expect(handleMatches(handle, ID)).toBe(true);
    expect(handleMatches(handle, sha256("abd"))).toBe(false);
  }
  expect(handleMatches(`${CODE}-${"a".repeat(16)}`, ID)).toBe(false);
});

describe("a pasted handle", () => {
  test.each([
    HANDLE,
    ` "${HANDLE.toUpperCase()}"\r\n`,
    `\ufeffOver to you: overtoyou pick-up ${HANDLE}.`,
    `Pick up “${HANDLE}”, it covers your responsibilities—thanks`,
    `see—${HANDLE}—then shout`,
    `*\`${HANDLE}\`* and again _${HANDLE}_`,
    HANDLE.replaceAll("-", "\u2011"),
    HANDLE.replaceAll("-", "\\-"),
    HANDLE.replace("4", "4\u200b"),
    `C:\\Users\\alice\\Dropbox\\${HANDLE}\\`,
    `unlike old-${"a2".repeat(8)}, run overtoyou pick-up ${HANDLE}`,
  ])("%j", (pasted) => expect(parseHandle(pasted)).toBe(HANDLE));

  test("keeps its copy number, and needs no slug", () => {
    expect(parseHandle(`(${HANDLE}-2)`)).toBe(`${HANDLE}-2`);
    expect(parseHandle(`Pick up ${CODE}`)).toBe(CODE);
  });

  test.each(["", "fix-the-retry-loop", HANDLE.slice(0, -1), `${HANDLE}a`, `${HANDLE} or b-${"a2".repeat(8)}`])(
    "%j is no one handle",
    (pasted) => expect(() => parseHandle(pasted)).toThrow(expect.objectContaining({ code: "bad-handle" })),
  );
});

describe("--expires", () => {
  const now = new Date("2027-01-01T00:00:00Z");

  test.each([
    ["14d", "2027-01-15T00:00:00Z"],
    [" 2 Weeks ", "2027-01-15T00:00:00Z"],
    ["1.5h", "2027-01-01T01:30:00Z"],
    ["30m", "2027-01-01T00:30:00Z"],
    ["1s", "2027-01-01T00:00:01Z"],
  ])("%j", (text, time) => expect(parseExpiry(text, now)).toEqual(new Date(time)));

  test.each(["", "14", "0d", "-1d", "500ms", "1 month", "soon", "99999999w"])("%j is refused", (text) => {
    expect(() => parseExpiry(text, now)).toThrow(expect.objectContaining({ code: "usage" }));
  });
});
