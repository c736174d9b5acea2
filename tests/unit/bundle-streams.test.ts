import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { deflate, gunzip } from "../../src/engine/bundle/gzip.ts";
import { CHUNK_BYTES, fileChunks, writeMeasured } from "../../src/engine/bundle/hashing.ts";
import { intercept } from "../support/faults.ts";
import { sandbox } from "../support/sandbox.ts";

const all = (chunks) => Readable.from(chunks).toArray();

test("small chunks are compressed in whole blocks, several at once, and no further ahead than that", async () => {
  let given = 0;
  function* quarters() {
    for (; given < 40; given++) yield Buffer.alloc(CHUNK_BYTES / 4);
  }
  const { value } = await deflate(quarters()).next();
  expect([value.plain.length, given]).toEqual([CHUNK_BYTES, 15]);
});

test("the end of the gzip member is found in a later chunk, and its faults are told apart", async () => {
  const good = gzipSync("some text, ".repeat(50));
  const inflated = (bytes) => all(gunzip(Readable.from([bytes.subarray(0, 20), bytes.subarray(20)])));
  expect(Buffer.concat(await inflated(good))).toHaveLength(550);
  await expect(inflated(good.subarray(0, 22))).rejects.toThrow("corrupt or cut short");
  await expect(inflated(Buffer.from(good.with(-1, 1)))).rejects.toThrow("checksum is wrong");
});

test("a large file is read a chunk at a time", async () => {
  const size = 2 * CHUNK_BYTES + 1;
  const chunks = await all(fileChunks(sandbox().write("large", Buffer.alloc(size)), size));
  expect(chunks.map(({ length }) => length)).toEqual([CHUNK_BYTES, CHUNK_BYTES, 1]);
});

test.runIf(process.platform !== "win32")("written files are not left open", async () => {
  const { root } = sandbox();
  const before = readdirSync("/dev/fd").length;
  for (let index = 0; index < 100; index++) await writeMeasured(join(root, String(index)), []);
  expect(readdirSync("/dev/fd").length).toBeLessThan(before + 50);
});

test("a file that was read is not left open", async () => {
  let handle = null;
  intercept("open", async (open, file) => {
    handle = await open(file);
    return handle;
  });
  await all(fileChunks(sandbox().write("small", "text")));
  expect(handle.fd).toBe(-1);
});
