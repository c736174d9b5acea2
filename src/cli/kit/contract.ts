// Runs a Kit's own contract test, and reads each test's result.
import { execFile } from "node:child_process";
import type { Context } from "../../engine/context.ts";
import { withScratch } from "../../engine/scratch.ts";
import { CONTRACT_TEST } from "./description.ts";

export interface TestResult {
  name: string;
  outcome: "passed" | "failed" | "skipped";
  reason?: string | undefined;
}

const PATIENCE_MS = 300_000;
/** A top-level TAP result, and the YAML block under it. */
const RESULT = /^(not )?ok \d+ - (.*?)(?: # SKIP (.*))?\n {2}---\n([\s\S]*?)^ {2}\.\.\.$/gm;

export function runContractTest(kitFolder: string, context: Context): Promise<TestResult[]> {
  const { SystemRoot, NODE_EXTRA_CA_CERTS, OVERTOYOU_TOKEN, OVERTOYOU_READER_TOKEN } = context.env;
  return withScratch(context, (scratch) => {
    const env = {
      SystemRoot,
      NODE_EXTRA_CA_CERTS,
      OVERTOYOU_TOKEN,
      OVERTOYOU_READER_TOKEN,
      TMPDIR: scratch,
      TEMP: scratch,
    };
    const options = { cwd: kitFolder, env, timeout: PATIENCE_MS, signal: context.signal };
    return new Promise((resolve) => {
      execFile(process.execPath, ["--test", "--test-reporter=tap", CONTRACT_TEST], options, (error, report) => {
        const results = [...report.replaceAll("\r\n", "\n").matchAll(RESULT)].map(readResult);
        const isUnexplained = results.length === 0 || (error && !results.some(({ outcome }) => outcome === "failed"));
        const reason = "Run `node --test` in the Kit's folder to see why, or emit the Kit again.";
        resolve(isUnexplained ? [...results, { name: "The contract test runs", outcome: "failed", reason }] : results);
      });
    });
  });
}

function readResult([, failed, name = "", skipped, details = ""]: RegExpMatchArray): TestResult {
  if (!failed) return { name, outcome: skipped ? "skipped" : "passed", reason: skipped };
  // Node quotes the message as JavaScript would, which is not always YAML.
  const message = /^ {2}error: (?:\|-\n\s*(.*)|.(.*).$)/m.exec(details);
  return { name, outcome: "failed", reason: message?.[1] ?? message?.[2] };
}
