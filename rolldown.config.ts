import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { defineConfig } from "rolldown";
import { dynamicImportVarsPlugin, importGlobPlugin } from "rolldown/experimental";
import license from "rollup-plugin-license";
import { bytecodeFile, compile } from "./src/cli/chunks.ts";

const isService = (chunk) =>
  chunk.moduleIds.some((id) => /[\\/]src[\\/]service[\\/]/.test(id) && !id.includes("node_modules"));

/** Node loads one file sooner than thirty. Each of these takes what it imports with it, unless an earlier one has. */
const EVERYDAY_CHUNKS = Object.entries({
  turn: /cli.hooks.run\.ts$|engine.hosts.\w+.hooks\.ts$/,
  start: /engine.checkpoint.start\.ts$/,
  program: /cli.program\.ts$/,
  common: /cli.(?:action|settings)\.ts$|engine.store.open\.ts$/,
  // All that the scanning thread loads.
  scanning: /engine.redact.pages\.ts$/,
  redaction: /engine.explain\.ts$/,
  checking: /engine.operations.scan\.ts$/,
  readers: /engine.hosts.(?:choose|\w+.reader)\.ts$/,
  receiving: /engine.(?:operations.receive|store.folder.(?:fetch|publish)|code.compare)\.ts$/,
  distilling: /engine.operations.distil\.ts$/,
  sending: /cli.commands.hand-off\.ts$/,
}).map(([name, test], index) => ({ name, test, priority: 100 - index }));

const bytecode = {
  name: "bytecode",
  writeBundle({ dir }, bundle) {
    for (const { name, fileName } of Object.values(bundle)) {
      if (!EVERYDAY_CHUNKS.some((chunk) => chunk.name === name)) continue;
      const file = resolve(dir, fileName);
      // Functions are otherwise compiled at their first call. The flag must be back before the bytecode is taken.
      setFlagsFromString("--no-lazy");
      const script = compile(file);
      setFlagsFromString("--lazy");
      mkdirSync(dirname(bytecodeFile(file)), { recursive: true });
      writeFileSync(bytecodeFile(file), script.createCachedData());
    }
  },
};

/** On loading, markdown-it's copy of this package unpacks a table that our pages hardly ever need. */
const lazyEntities = {
  name: "lazy-entities",
  transform: {
    filter: { id: /markdown-it\.mjs$/ },
    handler: (code) =>
      code.replace(
        'import { decodeHTMLStrict } from "entities";',
        'const decodeHTMLStrict = (text) => require("entities").decodeHTMLStrict(text);',
      ),
  },
};

const libraryModule = {
  name: "library-module",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "index.mjs", source: 'export * from "./index.cjs";\n' });
  },
};

export default defineConfig([
  {
    input: { main: "src/cli/main.ts", index: "src/engine/index.ts" },
    platform: "node",
    // Its default entry is UMD, whose requires the bundler cannot follow.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    checks: { emptyImportMeta: false, ineffectiveDynamicImport: false },
    plugins: [
      dynamicImportVarsPlugin(),
      importGlobPlugin(),
      license({ thirdParty: { output: "dist/THIRD-PARTY-LICENSES.txt" } }),
      lazyEntities,
      libraryModule,
      bytecode,
    ],
    output: {
      dir: "dist",
      cleanDir: true,
      // Only scripts can be run from bytecode.
      format: "cjs",
      strict: true,
      // Text that is all ASCII is read several times as fast, and takes half the memory.
      charset: "ascii",
      comments: { annotation: false, jsdoc: false },
      dynamicImportInCjs: false,
      codeSplitting: { groups: EVERYDAY_CHUNKS },
      entryFileNames: "[name].cjs",
      // A Kit copies all of dist but this folder and the bytecode.
      chunkFileNames: (chunk) => (isService(chunk) ? "service/[name]-[hash].cjs" : "[name]-[hash].cjs"),
    },
  },
  { input: "src/cli/launch.ts", platform: "node", output: { file: "dist/overtoyou.mjs" } },
]);
