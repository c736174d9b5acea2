// Runs the bundle's chunks from bytecode that the build made, since compiling is a quarter of a small hand-off. Node's
// own compile cache needs a first run and a folder to write to. V8 turns down bytecode from another version, and then
// compiles the source.
import { createRequire } from "node:module";
import type { Script } from "node:vm";

// Importing these would also load all that they offer lazily.
const required = createRequire(import.meta.url);
const { existsSync, readFileSync }: typeof import("node:fs") = required("node:fs");
const { basename, dirname, join }: typeof import("node:path") = required("node:path");
const vm: typeof import("node:vm") = required("node:vm");

export const bytecodeFile = (chunk: string): string => join(dirname(chunk), "bytecode", `${basename(chunk)}.bin`);

export function compile(chunk: string): Script {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(chunk, "utf8")}\n})`;
  const bytecode = bytecodeFile(chunk);
  return new vm.Script(source, {
    filename: chunk,
    ...(existsSync(bytecode) && { cachedData: readFileSync(bytecode) }),
  });
}

const modules = new Map<string, { exports: unknown }>();

export function load(chunk: string): unknown {
  const loaded = modules.get(chunk);
  if (loaded) return loaded.exports;
  const script = compile(chunk);
  const module = { exports: {} };
  modules.set(chunk, module);
  const folder = dirname(chunk);
  const require = (id: string) => (id.startsWith(".") ? load(join(folder, id)) : required(id));
  script.runInThisContext()(module.exports, require, module, chunk, folder);
  return module.exports;
}

/** A chunk beside the one that this code is built into. */
export const chunkNamed = (name: string): string => required.resolve(`./${name}.cjs`);
