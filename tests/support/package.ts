import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Package } from "../../src/engine/wiring/template.ts";
import { filesUnder, REPOSITORY } from "./sandbox.ts";

/** The real templates beside a `dist` of three small files, for tests that never run what they copy. */
export function smallPackage(box, folder = "package") {
  cpSync(join(REPOSITORY, "templates"), join(box.root, folder, "templates"), { recursive: true });
  for (const name of ["overtoyou.mjs", "chunk-1.mjs", "service/server.mjs"]) box.write(`${folder}/dist/${name}`, name);
  return new Package(join(box.root, folder), "0.1.0");
}

/** Every file under a folder with its bytes, to show that nothing changed. */
export const snapshot = (folder) =>
  Object.fromEntries(filesUnder(folder).map((file) => [file.slice(folder.length + 1), readFileSync(file, "latin1")]));
