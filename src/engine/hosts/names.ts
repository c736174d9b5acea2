/** Each has its folder here, whose files are found by name. */
export const HOST_NAMES = ["claude", "codex", "gemini", "opencode", "copilot", "cursor"] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** Programs that keep a host's sessions, and that can resume none of ours. */
export const PASTE_ONLY = { cowork: "claude" } as const satisfies Record<string, HostName>;
