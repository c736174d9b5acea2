import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inspectBytes } from "../../src/engine/artifacts/inspect.ts";
import { createContext } from "../../src/engine/context.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken } from "../support/credentials.ts";
import { tar, zip } from "../support/documents.ts";

const junk = fc.uint8Array({ maxLength: 600, size: "max" });
const wrapper = fc.constantFrom(
  (bytes) => gzipSync(bytes),
  (bytes) => zip({ first: "a", inner: bytes }),
  (bytes) => zip({ inner: bytes }, 0),
  (bytes) => tar({ inner: bytes, last: "z" }),
);
const planted = fc
  .tuple(fc.nat(), fc.constantFrom("utf8", "utf16le"), junk, junk, fc.array(wrapper, { maxLength: 4 }))
  .map(async ([seed, encoding, before, after, wrappers]) => {
    let bytes = Buffer.concat([before, Buffer.from(` ${fakeToken(seed)} `, encoding), after]);
    for (const wrap of wrappers) bytes = await wrap(bytes);
    return bytes;
  });
const inspect = (bytes) => inspectBytes(bytes, new Redactor(), createContext({ env: {} }));

test("a credential among any bytes, in any nesting of archives, is refused and never shown", async () => {
  await fc.assert(
    fc.property(planted, async (file) => {
      const { objections } = await inspect(await file);
      expect(objections).not.toEqual([]);
      expect(JSON.stringify(objections)).not.toContain("ghp_");
    }),
  );
});

test("a damaged archive gets a verdict: it neither throws nor hangs", async () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.property(planted, damage, fc.option(fc.nat()), async (file, flips, cut) => {
      const bytes = Buffer.from(await file);
      for (const [at, value] of flips) bytes[at % bytes.length] = value;
      await expect(inspect(bytes.subarray(0, cut === null ? undefined : cut % bytes.length))).resolves.toHaveProperty(
        "objections",
      );
    }),
  );
});
