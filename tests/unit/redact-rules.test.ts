import { describe, expect, test } from "vitest";
import { detect, withLineFeeds } from "../../src/engine/redact/detector.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { RULES } from "../../src/engine/redact/rules/index.ts";
import { createRandom } from "../support/random.ts";

/** The text with «» around each finding. */
async function marked(text) {
  let result = text;
  for (const { start, end } of (await new Redactor().find(text)).reverse()) {
    result = `${result.slice(0, start)}«${result.slice(start, end)}»${result.slice(end)}`;
  }
  return result;
}

test("every id makes a placeholder that is recognised as one", () => {
  expect(RULES.map(({ id }) => id).filter((id) => !/^[a-z][a-z\d-]{0,39}$/.test(id))).toEqual([]);
});

describe.each(RULES.map((rule, rank) => [rule.id, rule, rank]))("%s", (_, { catches, spares }, rank) => {
  const filled = (template) => createRandom(template.length).fill(template).value;

  test("takes exactly the marked spans, by itself", async () => {
    expect(catches).not.toHaveLength(0);
    for (const expected of catches.map(filled)) {
      const text = expected.replace(/[«»]/g, "");
      expect.soft(await marked(text)).toBe(expected);
      // Another rule could hide that this one is broken.
      const ranks = detect(withLineFeeds(text), []).hits.map((hit) => hit.rank);
      expect.soft(ranks, expected).toContain(rank);
    }
  });

  test("judges the same inside a JSON string", async () => {
    for (const text of [...catches, ...spares].map((it) => filled(it).replace(/[«»]/g, ""))) {
      expect
        .soft(await new Redactor().redact(JSON.stringify(text)))
        .toBe(JSON.stringify(await new Redactor().redact(text)));
    }
  });

  test("spares its near misses", async () => {
    expect(spares).not.toHaveLength(0);
    for (const text of spares.map(filled)) expect.soft(await marked(text)).toBe(text);
  });
});
