import { basename, join } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import type { Item } from "../../transcript/items.ts";
import { firstInHead } from "../excerpts.ts";
import { asObject, asText } from "../fields.ts";
import { checkSessionSize, fileFacts, readPart, recordsIn, unlessUnreadable } from "../files.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { codexHome, TITLES_FILE } from "./folders.ts";
import { responseItemIn, typedText } from "./messages.ts";
import { metaIn, parentOf, Rollouts } from "./rollouts.ts";
import { threadItems } from "./thread.ts";

const TITLES_BYTES = 4 << 20;

/** The names that sessions were given. Codex's default is the first prompt cut short, perhaps inside a credential. */
function titles(context: Context): Map<unknown, string | undefined> {
  const file = join(codexHome(context), TITLES_FILE);
  const bytes = fileFacts(file)?.bytes;
  const tail = bytes && unlessUnreadable(() => readPart(file, bytes - TITLES_BYTES, Math.min(bytes, TITLES_BYTES)));
  const whole = (name?: string) => (name?.endsWith("…") ? undefined : name);
  return new Map(Array.from(recordsIn(tail || ""), ({ id, thread_name }) => [id, whole(asText(thread_name))]));
}

function describe(id: string, file: string, rollouts: Rollouts, name: string | undefined): SessionEntry[] {
  const facts = fileFacts(file);
  if (!facts) return [];
  if (file.endsWith(".zst")) return [{ host: "codex", id, file, title: name, ...facts }];
  const { segments } = rollouts.chain(file);
  const meta = segments.at(-1)?.meta ?? {};
  if (parentOf(meta) || asObject(meta.source).subagent) return [];
  const title = name ?? firstInHead(segments[0].file, '"user"', (record) => typedText(responseItemIn(record)));
  return [{ host: "codex", id, file, cwd: asText(meta.cwd), title, ...facts }];
}

const wordsOf = (item: Item): string =>
  "unsent" in item ? item.unsent : "event" in item && item.event.type === "user" ? item.event.text : "";

export default {
  running(env) {
    // In a subagent the first is still the user's own thread.
    const id = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
    return id ? { id } : undefined;
  },

  async find({ id: wanted = "" }, context) {
    const rollouts = Rollouts.under(codexHome(context));
    const names = titles(context);
    return [...rollouts.latest]
      .filter(([id]) => id.startsWith(wanted.toLowerCase()))
      .flatMap(([id, file]) => unlessUnreadable(() => describe(id, file, rollouts, names.get(id))) ?? []);
  },

  recognises: (head) =>
    [...recordsIn(head)].some((record) => metaIn(record) || (record.type === "response_item" && record.payload)),

  async open({ file: named }, context) {
    if (!named) throw new Failure("bug", "A Codex session is opened by its file.");
    const rollouts = Rollouts.beside(named);
    const file = rollouts.endOf(named);
    if (file.endsWith(".zst")) {
      throw new Failure("session-not-understood", `Codex has compressed this session, as ${file}.`, {
        remedy: "Unpack it with `zstd -d`, then run the same command again.",
      });
    }
    const { segments, whole } = rollouts.chain(file);
    checkSessionSize(
      segments.reduce((sum, segment) => sum + (fileFacts(segment.file)?.bytes ?? 0), 0),
      context,
    );
    const meta = segments.at(-1)?.meta ?? {};
    const id = asText(meta.id) ?? basename(file, ".jsonl");
    return {
      host: "codex",
      id,
      cwd: asText(meta.cwd),
      async *items() {
        const branch = asText(asObject(meta.git).branch);
        if (branch) yield [{ branch }];
        if (!whole) yield [{ skipped: "side-file" }];
        let title = titles(context).get(id);
        for await (const items of threadItems(segments, { rollouts, seen: new Set(), context })) {
          // A name that only repeats a prompt was not chosen, and that prompt may have been reverted.
          for (const item of items) if (title && wordsOf(item).startsWith(title)) title = undefined;
          yield items;
        }
        if (title) yield [{ title }];
      },
    };
  },
} satisfies SessionReader;
