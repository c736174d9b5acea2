import { firstText, type HookContract, hookSpecificOutput, readCommonPayload } from "../hook-contract.ts";

export default {
  read: (payload, env) =>
    readCommonPayload(payload, { sessionId: env.CLAUDE_CODE_SESSION_ID, folder: env.CLAUDE_PROJECT_DIR }),

  inject: (text) => hookSpecificOutput("SessionStart", text),

  // The payload outranks the variables, which one host inherits when it is started from another's shell.
  borrower(payload, env) {
    const file = firstText(payload.transcript_path);
    if ("cursor_version" in payload || "conversation_id" in payload) return "cursor";
    if (file && /[\\/]rollout-[^\\/]+$/.test(file)) return "codex";
    if (file ? /[\\/]events\.jsonl$/.test(file) : env.COPILOT_CLI) return "copilot";
    return undefined;
  },
} satisfies HookContract;
