import type { JsonDocument, JsonPath } from "./json-document.ts";
import type { Entry } from "./settings.ts";

/** How long a host should wait for a hook. */
export const HOOK_SECONDS = { start: 30, other: 10 };

const CALLS_US = /overtoyou(?:\.mjs)?["']? hook --host \w+/;
/** Nothing but a call of our hook. A user's longer command that also calls it is theirs. */
const ONLY_CALLS_US = /^node (?:"[^"]*overtoyou\.mjs"|'(?:[^']|'\\'')*overtoyou\.mjs') hook --host \w+$/;

export interface Handler {
  path: JsonPath;
  /** The key that holds the command: Copilot has one for each shell. */
  key: string;
  command: string;
}

/** The handlers of one event that call us, whether they stand in its list or in a group within it. */
export function ourHandlers(settings: JsonDocument, event: string): Handler[] {
  const paths = settings.list(["hooks", event]).flatMap((_, group) => {
    const inner = settings.list(["hooks", event, group, "hooks"]);
    return [["hooks", event, group], ...inner.map((_, index) => ["hooks", event, group, "hooks", index])];
  });
  return paths.flatMap((path) =>
    ["command", "bash"].flatMap((key) => {
      const command = settings.get([...path, key]);
      return typeof command === "string" && CALLS_US.test(command) ? [{ path, key, command }] : [];
    }),
  );
}

/** Adds `item` to an event's list, or brings the command of a handler that we wrote earlier up to date. */
export const hookEntry = (event: string, command: string, item: object): Entry => ({
  add(settings) {
    const [earlier] = ourHandlers(settings, event);
    if (!earlier) settings.append(["hooks", event], item);
    else if (ONLY_CALLS_US.test(earlier.command)) settings.set([...earlier.path, earlier.key], command);
  },
  remove(settings) {
    for (const { path, command } of ourHandlers(settings, event).reverse()) {
      const aloneInGroup = settings.list(path.slice(0, -1)).length === 1;
      if (ONLY_CALLS_US.test(command)) settings.remove(aloneInGroup ? path.slice(0, 3) : path);
    }
  },
});

/** The shape that Claude Code, Codex and Gemini share. */
export const hookGroup = (command: string, timeout: number): object => ({
  hooks: [{ type: "command", command, timeout }],
});
