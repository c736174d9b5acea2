import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Splitter } from "../../src/engine/hosts/documents.ts";

const awkward = fc.string({ unit: fc.constantFrom('"', "\\", "{", "}", "[", "]", ",", "灯", '"messages":') });
const value = fc.oneof(awkward, fc.array(awkward), fc.jsonValue({ maxDepth: 2 }));
const object = fc.dictionary(fc.constantFrom("id", "text", "messages"), value);

test("a document gives the same messages and header wherever its chunks end", async () => {
  const documents = fc.record({ info: object, tags: fc.array(object), messages: fc.array(object), summary: awkward });
  await fc.assert(
    fc.property(
      documents,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(0, 2),
      fc.nat(200),
      (document, size, indent, limit) => {
        const bytes = Buffer.from(JSON.stringify(document, null, indent));
        const splitter = new Splitter(indent ? Number.POSITIVE_INFINITY : limit);
        const found = [];
        for (let at = 0; at < bytes.length; at += size) found.push(...splitter.split(bytes.subarray(at, at + size)));

        const { messages, ...rest } = JSON.parse(bytes);
        const fits = (message) => indent || Buffer.byteLength(JSON.stringify(message)) <= limit;
        expect(found.map((message) => message && JSON.parse(message))).toEqual(
          messages.map((each) => (fits(each) ? each : undefined)),
        );
        expect(JSON.parse(splitter.header())).toEqual({ ...rest, messages: [] });
      },
    ),
  );
});
