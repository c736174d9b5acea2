import { expect, test } from "vitest";
import { GRAM, GramFilter, gramAt, STRIDE } from "../../src/engine/redact/grams.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { createRandom } from "../support/random.ts";

const viewOf = (text) => new DataView(Uint8Array.from(Buffer.from(text)).buffer);

test.each([1, 8192, 8193, 40_000])("a filter of %i grams passes each of them, and few others", (amount) => {
  const [own, other] = [1, 2].map((seed) => createRandom(seed).chars("a", STRIDE * (amount - 1) + GRAM));
  const [view, positions] = [viewOf(own), Array.from({ length: amount }, (_, step) => STRIDE * step)];
  const all = new Map();
  const filter = new GramFilter(all);
  for (const at of positions) {
    all.set(gramAt(view, at), at);
    filter.add(gramAt(view, at));
  }
  expect(filter.candidates(view, own.length)).toEqual(positions);
  expect(filter.candidates(viewOf(other), other.length).length).toBeLessThan(amount / 30);
});

test("each of thousands of known values goes", async () => {
  const random = createRandom(1);
  const values = Array.from({ length: 3000 }, () => random.chars("h", 32));
  const redacted = await new Redactor({ values }).redact(values.join(", "));
  expect(redacted.split(", ")).toEqual(values.map((_, index) => `[redacted:known-value#${index + 1}]`));
});
