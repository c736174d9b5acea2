import { expect } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { createRandom } from "./random.ts";

/** Exactly the «marked» spans of the template go. */
export async function expectMarked(template) {
  const expected = createRandom(template.length).fill(template).value;
  let text = expected.replace(/[«»]/g, "");
  for (const { start, end } of (await new Redactor().find(text)).reverse()) {
    text = `${text.slice(0, start)}«${text.slice(start, end)}»${text.slice(end)}`;
  }
  expect(text).toBe(expected);
}
