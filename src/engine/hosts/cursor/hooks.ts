import { firstText, type HookContract, readCommonPayload } from "../hook-contract.ts";

export default {
  read(payload, env) {
    // On Windows a root is written as in a URL: /c:/work/app.
    const root = firstText(...[payload.workspace_roots].flat())?.replace(/^\/(?=[a-z]:)/i, "");
    return readCommonPayload(
      { ...payload, session_id: payload.conversation_id ?? payload.session_id },
      { folder: firstText(root, env.CURSOR_PROJECT_DIR, env.CLAUDE_PROJECT_DIR) },
    );
  },
  inject: (text) => JSON.stringify({ additional_context: text }),
} satisfies HookContract;
