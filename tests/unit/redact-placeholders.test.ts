// Findings that touch or overlap, and the placeholders that stand for them.
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken, seededText } from "../support/credentials.ts";

const byPatterns = (patterns, values = []) =>
  new Redactor({ patterns: Object.entries(patterns).map(([id, pattern]) => ({ id, pattern })), values });

describe("two findings", () => {
  test("that only touch keep a placeholder each", async () => {
    expect(await byPatterns({ bird: "osprey", fish: "trout" }).redact("ospreytrout")).toBe(
      "[redacted:bird#1][redacted:fish#2]",
    );
  });

  test.each([
    ["starts first", "osprey nest", "nest site"],
    ["starts last", "nest site", "osprey nest"],
    ["lies inside", "nest", "osprey nest site"],
    ["lies around", "osprey nest site", "nest"],
  ])("go as one, named by the pattern rather than the value, if it %s", async (_, pattern, value) => {
    expect(await byPatterns({ bird: pattern }, [value]).redact("an osprey nest site here")).toBe(
      "an [redacted:bird#1] here",
    );
  });

  test.each([
    ["starts first", "nest site"],
    ["is longer, if they start together", "osprey"],
  ])("of two patterns are named by the one that %s", async (_, other) => {
    expect(await byPatterns({ other, bird: "osprey nest" }).redact("osprey nest site")).toMatch(/^\[redacted:bird#1\]/);
  });

  test("are named by a team's pattern rather than by our rule", async () => {
    const text = `postgres://app:${seededText(1, 10)}42@db`;
    expect(await byPatterns({ ours: "app:(?<secret>\\w+)", token: "ghp_\\w+" }).redact(`${text} ${fakeToken(1)}`)).toBe(
      "postgres://app:[redacted:ours#1]@db [redacted:token#2]",
    );
  });

  test("that overlap share the placeholder of the longest", async () => {
    const redactor = new Redactor({ values: ["an o", "osprey nest", "pre", "nest site"] });
    expect(await redactor.redact("osprey nest, an osprey nest site, an o")).toBe(
      "[redacted:known-value#1], [redacted:known-value#1], [redacted:known-value#2]",
    );
  });
});

describe("an earlier hand-off's placeholders", () => {
  test("stay whole when a known value reads like a part of one", async () => {
    expect(await new Redactor({ values: ["jwt"] }).redact("jwt [redacted:jwt#1][redacted:jwt#2] jwt")).toBe(
      "[redacted:known-value#3] [redacted:jwt#1][redacted:jwt#2] [redacted:known-value#3]",
    );
  });

  test("stay whole inside a finding, and all that is around them goes", async () => {
    const redactor = byPatterns({ quote: "<.*>" });
    expect(await redactor.redact("a <b[redacted:jwt#1][redacted:jwt#2]c[redacted:jwt#3]d> e")).toBe(
      "a [redacted:quote#4][redacted:jwt#1][redacted:jwt#2][redacted:quote#4][redacted:jwt#3][redacted:quote#4] e",
    );
  });

  test("still count as their label's value, so that it takes no other", async () => {
    const once = await new Redactor().redact(
      `$ DB_PASSWORD='${seededText(1, 10)}42' make build-id\n${seededText(2, 10)}42\n`,
    );
    expect(once).toContain(seededText(2, 10));
    expect(await new Redactor().redact(once)).toBe(once);
  });

  test.each(["password: %", 'password": "%"', "token: Bearer %"])(
    "in %j leave what stands before the label as the value did",
    async (labelled) => {
      const text = `${seededText(2, 20)}42 is the ${labelled.replace("%", `${seededText(1, 10)}42`)}`;
      const once = await new Redactor().redact(text);
      expect(await new Redactor().redact(once)).toBe(once);
    },
  );

  test("end a label's reach in a call, as the value did", async () => {
    const text = `getenv("DB_PASSWORD", "[redacted:secret#1]")\nfind("${seededText(2, 10)}42")`;
    expect(await new Redactor().redact(text)).toBe(text);
  });

  test("are known by a rule with a digit in its name, and by a long number", async () => {
    expect(await new Redactor().redact(`[redacted:k3s-token#120] ${fakeToken(1)}`)).toBe(
      "[redacted:k3s-token#120] [redacted:github-token#121]",
    );
  });

  test("do not shift the findings after them", async () => {
    expect(await new Redactor().redact(`[redacted:secret#2] then ${fakeToken(1)} and so on`)).toBe(
      "[redacted:secret#2] then [redacted:github-token#3] and so on",
    );
  });
});

test("the list of redactions counts each value and says where it first stood", async () => {
  const redactor = new Redactor();
  await redactor.redact(`${fakeToken(1)} ${fakeToken(2)}`, "note");
  const earlier = redactor.redactions();
  await redactor.redact(fakeToken(1), "title");
  expect(redactor.redactions()).toEqual([
    { placeholder: "[redacted:github-token#1]", rule: "github-token", count: 2, place: "note" },
    { placeholder: "[redacted:github-token#2]", rule: "github-token", count: 1, place: "note" },
  ]);
  expect(earlier[0].count).toBe(1);
});

test("a team's pattern that can match nothing removes nothing there", async () => {
  expect(await byPatterns({ door: "door (?<secret>\\d*)" }).redact("door shut, door 47")).toBe(
    "door shut, door [redacted:door#1]",
  );
});

test("a carriage return alone ends a line, and stays", async () => {
  expect(await new Redactor().redact(`PORT=80\rDB_PASSWORD=${seededText(1, 10)}42\rHOST=db\r`)).toBe(
    "PORT=80\rDB_PASSWORD=[redacted:secret#1]\rHOST=db\r",
  );
});

test.each([
  ["a placeholder", `[redacted:jwt#1]${seededText(1, 10)}42`, `${seededText(1, 10)}42`],
  ["asterisks", `${seededText(1, 6)}***${seededText(2, 4)}42`],
  ["a variable", `${seededText(1, 6)}\${a}${seededText(2, 4)}42`],
])("a labelled password with %s in it also goes where nothing names it", async (_, labelled, bare = labelled) => {
  const redactor = new Redactor();
  await redactor.learn(`password=${labelled}`);
  expect(await redactor.redact(`try ${bare} now`)).toMatch(/^try \[redacted:secret#\d\] now$/);
});
