import { type HookContract, hookSpecificOutput, readCommonPayload } from "../hook-contract.ts";

export default {
  read: (payload, env) => readCommonPayload(payload, { sessionId: env.CODEX_THREAD_ID }),
  inject: (text) => hookSpecificOutput("SessionStart", text),
} satisfies HookContract;
