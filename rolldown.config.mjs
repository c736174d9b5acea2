import { defineConfig } from "rolldown";
import { dynamicImportVarsPlugin, importGlobPlugin } from "rolldown/experimental";
import license from "rollup-plugin-license";

const isService = (chunk) =>
  chunk.moduleIds.some((id) => /[\\/]src[\\/]service[\\/]/.test(id) && !id.includes("node_modules"));

/** A hook runs on every turn, and Node loads one file sooner than thirty. Each takes what it imports with it. */
const HOOK_CHUNKS = [
  { name: "turn", test: /cli.hooks.run\.ts$|engine.hosts.\w+.hooks\.ts$/, priority: 2 },
  { name: "start", test: /engine.checkpoint.start\.ts$/, priority: 1 },
];

export default defineConfig({
  input: { overtoyou: "src/cli/main.ts", index: "src/engine/index.ts" },
  platform: "node",
  // Its default entry is UMD, whose requires the bundler cannot follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  plugins: [
    dynamicImportVarsPlugin(),
    importGlobPlugin(),
    license({ thirdParty: { output: "dist/THIRD-PARTY-LICENSES.txt" } }),
  ],
  output: {
    dir: "dist",
    cleanDir: true,
    codeSplitting: { groups: HOOK_CHUNKS },
    entryFileNames: "[name].mjs",
    // A Kit copies all of dist but this folder.
    chunkFileNames: (chunk) => (isService(chunk) ? "service/[name]-[hash].mjs" : "[name]-[hash].mjs"),
  },
});
