import type { Context } from "../../context.ts";
import type { RawEvent } from "../../transcript/events.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { spoken } from "../calls.ts";
import { asObject, asText, stringsOf } from "../fields.ts";
import { readSideFile } from "../files.ts";
import { blocksOf, classify, contentOf, isImage, summaryIn, textOf, withoutHarness } from "./messages.ts";
import { Tools } from "./tools.ts";

const SPILLED = /^(?:Exit code \d+\n)?(?=<persisted-output>\n[^\n]*saved to: [^\n]*?([^\n\\/]+)\n)/;

const events = (list: RawEvent[]): Item[] => list.map((event) => ({ event }));
const images = (blocks: JsonObject[]): Item[] => blocks.filter(isImage).map(() => ({ skipped: "image" }));

/** What the model saw or wrote in a record that does not travel. */
export const unsentText = (record: JsonObject): string =>
  contentOf(record)
    .map(
      (block) =>
        asText(block.thinking) ?? (block.input ? stringsOf(block.input) : textOf([block, ...blocksOf(block.content)])),
    )
    .join("\n");

/** Turns the `user` and `assistant` records of one agent into items. */
export class Conversation {
  readonly #tools = new Tools();
  readonly #folder: string;
  readonly #context: Context;
  #typedCommand = "";

  /** `folder` holds the session's side files. */
  constructor(folder: string, context: Context) {
    this.#folder = folder;
    this.#context = context;
  }

  assistant(record: JsonObject): Item[] {
    const blocks = contentOf(record);
    // The client's own filler, such as "No response requested."
    if (asObject(record.message).model === "<synthetic>") {
      return record.isApiErrorMessage ? events([{ type: "notice", text: textOf(blocks) }]) : [];
    }
    return blocks.flatMap((block): Item[] => {
      if (block.type === "text") return spoken(asText(block.text));
      if (block.type === "thinking" || block.type === "redacted_thinking")
        return [{ unsent: asText(block.thinking) ?? "" }];
      if (block.type !== "tool_use") return [{ skipped: "unknown" }, { unsent: stringsOf(block) }];
      const id = asText(block.id) ?? "";
      const told = events(this.#tools.call(id, asText(block.name) ?? "", asObject(block.input)));
      return this.#tools.absorbs(id) ? [...told, { unsent: stringsOf(block.input) }] : told;
    });
  }

  async user(record: JsonObject): Promise<Item[]> {
    const blocks = contentOf(record);
    if (record.isCompactSummary) {
      const { own, harness } = withoutHarness(textOf(blocks));
      return [{ unsent: harness }, { event: { type: "compaction", summary: summaryIn(own) } }];
    }
    if (record.isMeta) return [{ unsent: unsentText(record) }];
    const items: Item[] = [];
    for (const block of blocks) {
      if (block.type === "tool_result")
        items.push(...(await this.#result(block, () => asObject(record.toolUseResult))));
      else if (block.type !== "text" && !isImage(block)) items.push({ skipped: "unknown" });
    }
    const answersCall = blocks.some((block) => block.type === "tool_result");
    return [
      ...items,
      ...images(blocks),
      ...this.said(textOf(blocks), answersCall ? "mid-turn" : undefined, asText(record.uuid)),
    ];
  }

  said(whole: string, via: "mid-turn" | undefined, id = ""): Item[] {
    if (!whole) return [];
    const { own, harness } = withoutHarness(whole);
    const said = classify(own);
    if (said.kind === "harness") return [{ unsent: whole }];
    const { kind, text } = said;
    if (kind === "shell-command") this.#typedCommand = id;
    const event: RawEvent =
      kind === "typed"
        ? { type: "user", text, via }
        : kind === "notice"
          ? { type: "notice", text }
          : kind === "shell-command"
            ? { type: "call", id, tool: "typed by the user", kind: "shell", command: text }
            : { type: "result", call: this.#typedCommand, status: "ok", output: text };
    return [{ unsent: harness }, { event }];
  }

  async #result(block: JsonObject, details: () => JsonObject): Promise<Item[]> {
    const id = asText(block.tool_use_id) ?? "";
    const content = blocksOf(block.content);
    const { own, harness } = withoutHarness(textOf(content));
    const items: Item[] = [...images(content), { unsent: this.#tools.absorbs(id) ? own + harness : harness }];
    let output = own;
    const [exitLine, name] = SPILLED.exec(own) ?? [];
    if (name) {
      const whole = await readSideFile(this.#folder, ["tool-results", name.trim()], this.#context);
      if (whole === undefined) items.push({ skipped: "side-file" });
      else output = exitLine + whole;
    }
    return [...items, ...events(this.#tools.result({ id, output, failed: block.is_error === true, details }))];
  }
}
