import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { JsonDocument } from "../../src/engine/wiring/json-document.ts";

const read = (text) => structuredClone(parse(text.replace("\ufeff", ""), [], { allowTrailingComma: true }));
const comments = (text) => text.match(/note \d+/g) ?? [];

/** Settings as people keep them: any indent and line ending, comments anywhere, perhaps trailing commas. */
const settings = fc
  .record({
    value: fc.record({
      theme: fc.constantFrom("dark", "a // b", "/* c */"),
      hooks: fc.record({ Stop: fc.array(fc.record({ command: fc.constantFrom("a", "b,") }), { minLength: 1 }) }),
      servers: fc.dictionary(fc.constantFrom("a", "b", "c"), fc.integer(), { minKeys: 1 }),
    }),
    indent: fc.constantFrom("", "  ", "    ", "\t"),
    eol: fc.constantFrom("\n", "\r\n"),
    mark: fc.constantFrom("", "\ufeff"),
    trailingCommas: fc.boolean(),
    notes: fc.array(fc.constantFrom("", "", " // note #, ]", " // note # ", " /* note #, */"), { minLength: 1 }),
  })
  .map(({ value, indent, eol, mark, trailingCommas, notes }) => {
    const plain = JSON.stringify(value, null, indent);
    const lines = (trailingCommas ? plain.replace(/(?=\n\s*[}\]])/g, ",") : plain).split("\n");
    return mark + lines.map((line, at) => line + notes[at % notes.length].replace("#", at)).join(eol) + eol;
  });

const ours = { command: "node", args: ["/a b/overtoyou.mjs"] };

test("adding our entries and taking them out again gives back every byte", async () => {
  await fc.assert(
    fc.property(settings, (text) => {
      const document = new JsonDocument(text);
      const before = read(text);
      document.append(["hooks", "Stop"], ours);
      document.append(["hooks", "Start"], ours);
      document.set(["servers", "ours"], ours);
      document.set(["new", "ours"], ours);

      expect(read(document.text)).toEqual({
        ...before,
        hooks: { Stop: [...before.hooks.Stop, ours], Start: [ours] },
        servers: { ...before.servers, ours },
        new: { ours },
      });
      expect(comments(document.text)).toEqual(comments(text));

      document.remove(["hooks", "Stop", before.hooks.Stop.length]);
      document.remove(["hooks", "Start", 0]);
      document.remove(["servers", "ours"]);
      document.remove(["new", "ours"]);
      expect(document.text).toBe(text);
    }),
  );
});

test("removing any entry keeps the others and every comment", async () => {
  await fc.assert(
    fc.property(settings, fc.nat(), (text, pick) => {
      const document = new JsonDocument(text);
      const expected = read(text);
      const names = Object.keys(expected.servers);
      const name = names[pick % names.length];
      document.remove(["servers", name]);
      delete expected.servers[name];

      expect({ servers: {}, ...read(document.text) }).toEqual(expected);
      expect(comments(document.text)).toEqual(comments(text));
    }),
  );
});
