import { once } from "node:events";
import { createReadStream } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { type Command, Option } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure, systemCode } from "../../engine/errors.ts";
import { filterLive, filterWhole } from "../../engine/redact/filter.ts";
import { withScratch } from "../../engine/scratch.ts";
import { typedPath } from "../../engine/settings.ts";
import { userRedactor } from "../../engine/user-redactor.ts";
import { count, size } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { notice } from "../output/terminal.ts";
import { dim } from "../output/text.ts";

const BOM_BYTES = 2;

export default function define(command: Command): void {
  command
    .argument("[file]", "text or JSON Lines; stdin if it is left out or is -")
    .addOption(
      new Option("--follow", "print each line as it arrives, judged only by what came before").conflicts("json"),
    );
  examples(command, "redact build.log > build.redacted.log", "redact < session.jsonl", "redact --follow");

  action<{ follow?: boolean }>(command, async ({ args: [file = "-"], options, context }) => {
    const redactor = await userRedactor(context.cwd, context);
    if (file === "-" && process.stdin.isTTY) notice(dim("Paste the text, then press Ctrl-D."));
    const input = textOf(file, context);
    const deliver = (pieces: AsyncIterable<string>) => (options.json ? gathered(pieces, context) : printed(pieces));
    const text = options.follow
      ? await deliver(filterLive(input, redactor))
      : await withScratch(context, (folder) => deliver(filterWhole(input, redactor, folder)));
    const redactions = redactor.redactions().map(({ place, ...rest }) => rest);
    if (!options.json && process.stderr.isTTY) notice(dim(`Removed ${count(redactions.length, "value")}.`));
    return { json: { text, redactions }, text: "" };
  });
}

async function* textOf(file: string, context: Context): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let opening = Buffer.alloc(0);
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(typedPath(file, context))) {
      if (decoder) {
        yield decoder.decode(chunk, { stream: true });
        continue;
      }
      opening = Buffer.concat([opening, chunk]);
      if (opening.length < BOM_BYTES) continue;
      decoder = new TextDecoder(getBOMEncoding(opening) ?? "utf-8");
      yield decoder.decode(opening, { stream: true });
    }
  } catch (error) {
    if (!systemCode(error)) throw error;
    throw new Failure("file-not-found", `${file} could not be read (${systemCode(error)}).`);
  }
  yield decoder ? decoder.decode() : opening.toString();
}

async function printed(pieces: AsyncIterable<string>): Promise<undefined> {
  try {
    for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  } catch (error) {
    // A reader such as `head` has all that it wants.
    if (systemCode(error) !== "EPIPE") throw error;
  }
}

async function gathered(pieces: AsyncIterable<string>, { limits }: Context): Promise<string> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length <= limits.recordBytes) continue;
    throw new Failure(
      "past-limit",
      `--json holds the text in one string, and this is over ${size(limits.recordBytes)}.`,
      {
        remedy: "Leave out --json, and the text is streamed.",
      },
    );
  }
  return text;
}
