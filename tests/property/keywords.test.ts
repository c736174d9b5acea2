import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Keywords } from "../../src/engine/redact/keywords.ts";
import { lowBytes } from "../../src/engine/redact/prefilter.ts";

// "š" and "Ѣ" have the low bytes of "a" and "b", and "`" differs from "@" as a letter does from its capital.
const letter = fc.constantFrom(..."ab@`_ é密");
const keyword = fc.tuple(fc.string({ unit: letter, minLength: 1, maxLength: 10 }), fc.constantFrom("", "\b"));
const noise = fc.string({ unit: fc.oneof(letter, fc.constantFrom(..."ABÉšѢ\n")), maxLength: 6 });

function found(keywords, text) {
  const finder = new Keywords();
  for (const [number, written] of keywords.entries()) finder.add(written.join(""), number);
  const places = [];
  finder.search(text, lowBytes(text), (number, at) => places.push([at, number]));
  return places;
}

function foundSlowly(keywords, text, from) {
  const places = [];
  for (let at = from; at < text.length; at++) {
    for (const [number, [word, endsWord]] of keywords.entries()) {
      const runsOn = endsWord && /[a-z]/.test(text.charAt(at + word.length));
      if (text.slice(at, at + word.length).toLowerCase() === word && !runsOn) places.push([at, number]);
    }
  }
  return places;
}

test("the search finds each keyword wherever it stands, in any case, and nothing else", async () => {
  const piece = fc.tuple(noise, fc.nat(), fc.iterator(fc.boolean()));
  // The search takes a text in stretches of a power of two.
  const margin = fc.oneof(
    fc.constant(0),
    fc.integer({ min: -40, max: 0 }).map((short) => 2 ** 14 + short),
  );
  await fc.assert(
    fc.property(fc.array(keyword, { minLength: 1 }), fc.array(piece), margin, (keywords, pieces, from) => {
      const written = pieces.map(([before, number, cases]) => {
        const [word] = keywords[number % keywords.length];
        return before + word.replace(/./g, (each) => (cases.next().value ? each.toUpperCase() : each));
      });
      const text = ".".repeat(from) + written.join("");
      expect(found(keywords, text)).toEqual(foundSlowly(keywords, text, from));
    }),
  );
});
