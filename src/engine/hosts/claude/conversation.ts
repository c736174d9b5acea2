import type { Context } from "../../context.ts";
import type { RawEvent } from "../../transcript/events.ts";
import type { Item } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { spoken } from "../calls.ts";
import { asObject, asText, stringsOf } from "../fields.ts";
import { readSideFile } from "../files.ts";
import { blocksOf, classify, contentOf, isImage, summaryIn, textOf, withoutHarness } from "./messages.ts";
import { detailsOf } from "./skim.ts";
import { Tools } from "./tools.ts";

const SPILLED = /^(?:Exit code \d+\n)?(?=<persisted-output>\n[^\n]*saved to: [^\n]*?([^\n\\/]+)\n)/;

const events = (list: RawEvent[]): Item[] => list.map((event) => ({ event }));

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
    const items: Item[] = [];
    for (const block of blocks) items.push(...this.#uttered(block));
    return items;
  }

  #uttered(block: JsonObject): Item[] {
    if (block.type === "text") return spoken(asText(block.text));
    if (block.type === "thinking" || block.type === "redacted_thinking")
      return [{ unsent: asText(block.thinking) ?? "" }];
    if (block.type !== "tool_use") return [{ skipped: "unknown" }, { unsent: stringsOf(block) }];
    const id = asText(block.id) ?? "";
    const told = events(this.#tools.call(id, asText(block.name) ?? "", asObject(block.input)));
    return this.#tools.absorbs(id) ? [...told, { unsent: stringsOf(block.input) }] : told;
  }

  user(record: JsonObject): Item[] {
    const blocks = contentOf(record);
    if (record.isCompactSummary) {
      const { own, harness } = withoutHarness(textOf(blocks));
      return [{ unsent: harness }, { event: { type: "compaction", summary: summaryIn(own) } }];
    }
    if (record.isMeta) return [{ unsent: unsentText(record) }];
    const items: Item[] = [];
    let via: "mid-turn" | undefined;
    for (const block of blocks) {
      if (block.type === "tool_result") {
        items.push(...this.#result(block, () => detailsOf(record)));
        via = "mid-turn";
      } else if (block.type !== "text") items.push({ skipped: isImage(block) ? "image" : "unknown" });
    }
    items.push(...this.said(textOf(blocks), via, asText(record.uuid)));
    return items;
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

  #result(block: JsonObject, details: () => JsonObject): Item[] {
    const id = asText(block.tool_use_id) ?? "";
    const content = blocksOf(block.content);
    const { own, harness } = withoutHarness(textOf(content));
    const items: Item[] = content.filter(isImage).map(() => ({ skipped: "image" }));
    items.push({ unsent: this.#tools.absorbs(id) ? own + harness : harness });
    let output = own;
    const [exitLine, name] = SPILLED.exec(own) ?? [];
    if (name) {
      const whole = readSideFile(this.#folder, ["tool-results", name.trim()], this.#context);
      if (whole === undefined) items.push({ skipped: "side-file" });
      else output = exitLine + whole;
    }
    for (const event of this.#tools.result({ id, output, failed: block.is_error === true, details }))
      items.push({ event });
    return items;
  }
}
