import type { JsonDocument, JsonPath } from "./json-document.ts";
import type { Entry } from "./settings.ts";

/** How long a host should wait for a hook. */
export const HOOK_SECONDS = { start: 30, other: 10 };

/** Copilot has a command for each shell. */
const COMMAND_KEYS = ["command", "bash", "powershell"];
const CALLS_US = /overtoyou(?:\.mjs)?["']? hook --host \w+/;
/** Nothing but a call of our hook. A user's longer command that also calls it is theirs. */
const ONLY_CALLS_US = /^node (?:"[^"]*overtoyou\.mjs"|'(?:[^']|'\\'')*overtoyou\.mjs') hook --host \w+$/;

export interface Handler {
  path: JsonPath;
  command: string;
}

/** The handlers of one event that call us, whether they stand in its list or in a group within it. */
export function ourHandlers(settings: JsonDocument, event: string): Handler[] {
  const paths = settings.list(["hooks", event]).flatMap((_, group) => {
    const inner = settings.list(["hooks", event, group, "hooks"]);
    return [["hooks", event, group], ...inner.map((_, index) => ["hooks", event, group, "hooks", index])];
  });
  return paths.flatMap((path) => {
    const command = COMMAND_KEYS.map((key) => settings.get([...path, key])).find(Boolean);
    return typeof command === "string" && CALLS_US.test(command) ? [{ path, command }] : [];
  });
}

/** Adds `item` to an event's list, or brings the command of a handler that we wrote earlier up to date. */
export const hookEntry = (event: string, command: string, item: object): Entry => ({
  add(settings) {
    const [earlier] = ourHandlers(settings, event);
    if (!earlier) settings.append(["hooks", event], item);
    if (!earlier || !ONLY_CALLS_US.test(earlier.command)) return;
    for (const key of settings.keys(earlier.path)) {
      if (COMMAND_KEYS.includes(key)) settings.set([...earlier.path, key], command);
    }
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
