// Makes the file system misbehave, in this process, until the test ends.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

export const systemError = (code) => Object.assign(new Error(`${code}: injected`), { code, syscall: "injected" });

/** Puts `replacement(original, ...args)` in the place of one function of `node:fs/promises`. Returns the way back. */
export function intercept(name, replacement) {
  const original = fs[name];
  const use = (implementation) => {
    fs[name] = implementation;
    syncBuiltinESMExports();
  };
  use((...args) => replacement(original, ...args));
  onTestFinished(() => use(original));
  return () => use(original);
}
