import { type Command, Option } from "commander";
import { describeRefusal } from "../../engine/artifacts/inspection.ts";
import { Failure } from "../../engine/errors.ts";
import { type ScanResult, scan } from "../../engine/operations/scan.ts";
import { count, oneLine, someOf } from "../../engine/wording.ts";
import { action, examples, repeated } from "../action.ts";
import { sarif } from "../output/sarif.ts";
import { notice, printJson } from "../output/terminal.ts";
import { dim, lines, type Text } from "../output/text.ts";
import { tuneForScanning } from "../tuning.ts";

interface Flags {
  exclude?: string[];
  allow?: string[];
  sarif?: boolean;
}

export default function define(command: Command): void {
  command
    .argument("<path...>", "files and folders")
    .option("--exclude <glob>", "skip what matches, as .gitignore would", repeated)
    .option("--allow <path>", "let one file pass after a false alarm", repeated)
    .addOption(new Option("--sarif", "print SARIF 2.1.0, for code scanning").conflicts("json"));
  examples(command, "scan report.docx logs/", "scan . --exclude node_modules --sarif > findings.sarif");

  action<Flags>(command, async ({ args, options, context }) => {
    await tuneForScanning();
    const result = await scan({ paths: args, exclude: options.exclude, allow: options.allow }, context);
    const { refusals: findings, ...rest } = result;
    if (options.sarif) printJson(sarif(result));
    if (!options.json) notice(dim(remarks(result)));
    const report =
      findings.length > 0
        ? lines(...findings.map((each) => oneLine(describeRefusal(each))))
        : `No finding in ${count(result.files, "file")}.`;
    return { json: { findings, ...rest }, text: !options.sarif && report, failure: failureOf(result) };
  });
}

const remarks = ({ notices, unscanned, allowed }: ScanResult): Text =>
  lines(
    ...notices.map((each) => oneLine(each)),
    unscanned.length > 0 &&
      oneLine(`Not readable by the scanner, beyond the text in their bytes: ${someOf(unscanned)}.`),
    allowed.length > 0 && oneLine(`Let through by --allow: ${someOf(allowed)}.`),
  );

function failureOf({ refusals, files }: ScanResult): Failure | undefined {
  if (refusals.length === 0) return undefined;
  const refused = new Set(refusals.map(({ path }) => path)).size;
  return new Failure(
    "credential-found",
    `${count(refusals.length, "finding")} in ${refused} of ${count(files, "file")}.`,
    {
      remedy:
        "Take each credential out, and rotate it if the file was ever shared. After a false alarm, add --allow PATH.",
    },
  );
}
