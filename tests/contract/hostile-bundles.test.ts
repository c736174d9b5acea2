import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { constants, deflateRawSync, gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { receive } from "../../src/engine/operations/receive.ts";
import { openerUnder, outcomeOf } from "../support/bundles.ts";
import { GOOD_BUNDLE, hostileCases } from "../support/hostile-bundles.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

function pickUpBare(make) {
  const space = sandbox();
  const target = join(space.root, "bundle.tar.gz");
  writeFileSync(target, make(space.root));
  const out = join(space.root, "out");
  return { space, target, out, received: receive({ target, out }, space.person("bob").context()) };
}

test("the bundle that the bad ones are made from opens", async () => {
  const { received, out } = pickUpBare(() => GOOD_BUNDLE);
  expect((await received).path).toBe(out);
  expect(filesUnder(out)).toHaveLength(4);
});

test.each(hostileCases)("$name is refused as $code, with nothing left on disk", async ({ make, code }) => {
  const { received, space, target, out } = pickUpBare(make);
  await expect(received).rejects.toMatchObject({ code, message: expect.stringMatching(/^[A-Z][^\x00-\x1f]+\.$/) });
  expect(filesUnder(space.root)).toEqual([target]);
  expect(existsSync(out)).toBe(false);
});

test("a bomb with no end is refused after a bounded read", async () => {
  const block = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
  const mebibyte = block(Buffer.alloc(1 << 20));
  let given = 0;
  function* endless() {
    yield* [GOOD_BUNDLE.subarray(0, 10), block(gunzipSync(GOOD_BUNDLE))];
    for (; ; given++) yield mebibyte;
  }
  const source = Readable.from(endless(), { highWaterMark: 1 });
  expect(await outcomeOf(openerUnder(sandbox().root)(source))).toBe("not-canonical");
  expect(given).toBeLessThan(8);
  expect(source.destroyed).toBe(true);
});
