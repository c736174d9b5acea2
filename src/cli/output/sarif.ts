import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import packageJson from "../../../package.json" with { type: "json" };
import { describeRefusal, type Inspection } from "../../engine/artifacts/inspection.ts";

const uriOf = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");

/** SARIF 2.1.0, as code-scanning services take it. It has no snippets, which would quote the credential. */
export function sarif({ refusals, unscanned, notices }: Inspection): object {
  const rules = [...new Set(refusals.map(({ rule }) => rule))].sort();
  const notes = [...unscanned.map((path) => `${path} is not readable by the scanner.`), ...notices];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: {
            name: packageJson.name,
            version: packageJson.version,
            rules: rules.map((id) => ({ id, shortDescription: { text: id }, properties: { tags: ["security"] } })),
          },
        },
        invocations: [
          {
            executionSuccessful: true,
            toolExecutionNotifications: notes.map((text) => ({ level: "note", message: { text } })),
          },
        ],
        results: refusals.map((refusal) => ({
          ruleId: refusal.rule,
          ruleIndex: rules.indexOf(refusal.rule),
          level: "error",
          // Square brackets mark a link in a SARIF message.
          message: { text: describeRefusal(refusal).replace(/[[\]]/g, "\\$&") },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: uriOf(refusal.path) },
                // A line inside an archive is no line of the file.
                region: { startLine: (!refusal.within && refusal.line) || 1 },
              },
            },
          ],
        })),
      },
    ],
  };
}
