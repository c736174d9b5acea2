import type { Command } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { isUrl, loadSettings } from "../../engine/settings.ts";
import { parseHandle } from "../../engine/store/handle.ts";
import { serviceUrl } from "../../engine/store/service-client/address.ts";
import { downloadAnswered, type Relayed, uploadHeld } from "../../engine/store/service-client/connector.ts";
import { decodeText } from "../../engine/text.ts";
import { action, examples } from "../action.ts";
import { lines } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

export default function define(command: Command): void {
  examples(command, "connector upload < answer.json", "connector download HANDLE < answer.json");

  const upload = command
    .command("upload")
    .description("Upload a held bundle, given overtoyou_publish's answer on stdin");
  action<StoreFlags>(storeOption(upload), async ({ options, context }) => {
    const result = await uploadHeld(await relayed(options, context), context);
    if ("publication" in result) return { json: result, text: `${result.publication.handle} is published.` };
    const { tool, arguments: input } = result.next;
    return { json: result, text: lines(`Uploaded. To publish it, call ${tool} again with:`, JSON.stringify(input)) };
  });

  const download = command
    .command("download")
    .description("Download and verify a hand-off, given overtoyou_fetch's answer on stdin")
    .argument("<handle...>", "the handle that the sender gave");
  action<StoreFlags>(storeOption(download), async ({ args, options, context }) => {
    const handle = parseHandle(args.join(" "));
    const { publication, path } = await downloadAnswered({ ...(await relayed(options, context)), handle }, context);
    const text = lines("Downloaded and verified. To read it:", `  overtoyou pick-up ${handle}`);
    return { json: { handle, id: publication.id, sender: publication.sender, path }, text };
  });
}

/** The answer comes on stdin because it holds a signed URL, and any process can read another's arguments. */
async function relayed(options: StoreFlags, context: Context): Promise<Relayed> {
  const store = (await loadSettings(settingsOptions(options), context)).store.value;
  const chunks = [];
  let size = 0;
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin) {
    size += chunk.length;
    if (size > context.limits.serviceAnswerBytes) throw new Failure("usage", "That is too long for a tool's answer.");
    chunks.push(chunk);
  }
  return { answer: decodeText(Buffer.concat(chunks)), service: isUrl(store) ? serviceUrl(store) : undefined };
}
