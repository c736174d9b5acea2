import { describe, expect, test } from "vitest";
import { shrink } from "../../src/engine/digest/shrink.ts";
import { SCENARIOS } from "../support/scenarios.ts";
import { Story, section } from "../support/story.ts";

describe.each(SCENARIOS)("$name", ({ play, narration, filler, facts, traps }) => {
  function played(steps) {
    const story = new Story();
    play(story, () => story.routine(steps, narration, filler));
    return story;
  }

  test.each([24, 200, 1500])("keeps its facts and no trap among routines of %i steps", (steps) => {
    const digest = played(steps).digest();
    for (const [heading, texts] of Object.entries(facts)) {
      for (const text of texts) expect(section(digest, heading)).toContain(text);
    }
    for (const trap of traps) expect(digest).not.toContain(trap);
  });

  test("keeps its goal, its state and its last check in a small budget, whether made so or shrunk", () => {
    const story = played(24);
    for (const digest of [story.digest({ budget: 1300 }), shrink(story.digest(), 1300)]) {
      expect(Buffer.byteLength(digest)).toBeLessThanOrEqual(1300);
      for (const heading of ["Goal", "Where it stands", "Last check"]) {
        expect(section(digest, heading)).toContain(facts[heading]?.[0] ?? heading);
      }
    }
  });
});
