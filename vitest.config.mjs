import { defineConfig } from "vitest/config";

const MINUTE = 60_000;
const project = (name, include, options) => ({
  test: { name, include, testTimeout: MINUTE, hookTimeout: MINUTE, setupFiles: ["tests/support/setup.ts"], ...options },
});
const slow = { testTimeout: 15 * MINUTE, hookTimeout: 15 * MINUTE };

export default defineConfig({
  test: {
    projects: [
      project("default", ["tests/{unit,property,contract,recall}/**/*.test.ts"], {
        isolate: false,
        maxWorkers: "100%",
      }),
      project("fuzz", ["tests/property/**/*.test.ts"], { ...slow, env: { FUZZ: process.env.FUZZ ?? "50" } }),
      project("sync", ["tests/sync/**/*.test.ts"], slow),
      project("hosts", ["tests/hosts/**/*.test.ts"], slow),
      project("service", ["tests/service/**/*.test.ts"], { ...slow, fileParallelism: false }),
      project("package", ["tests/package/**/*.test.ts"], slow),
      project("pages", ["tests/pages/**/*.test.ts"]),
      project("bench", ["bench/**/*.bench.ts"], {
        ...slow,
        fileParallelism: false,
        disableConsoleIntercept: true,
        server: { deps: { external: [/dist/] } },
      }),
    ],
  },
});
