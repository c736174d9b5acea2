import { type HookContract, hookSpecificOutput, readCommonPayload } from "../hook-contract.ts";

export default {
  read(payload, env) {
    // It fires before every model call, whether or not a compaction follows.
    if (payload.hook_event_name === "PreCompress" && payload.trigger !== "manual") return undefined;
    return readCommonPayload(payload, { sessionId: env.GEMINI_SESSION_ID, folder: env.GEMINI_PROJECT_DIR });
  },
  inject: (text, moment) => hookSpecificOutput(moment === "start" ? "SessionStart" : "BeforeAgent", text),
  compactionMark: '"text":"<state_snapshot>',
} satisfies HookContract;
