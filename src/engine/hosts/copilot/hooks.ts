import { causeOf, firstText, type HookContract, type Moment, readCommonPayload } from "../hook-contract.ts";

/** Its own payloads do not name their event. The first of these fields that is present does. */
const TELLTALES: [field: string, moment: Moment][] = [
  ["source", "start"],
  ["prompt", "prompt"],
  ["trigger", "compaction"],
  ["reason", "end"],
  ["transcriptPath", "turn"],
];

export default {
  read(payload, env) {
    const sessionId = firstText(payload.sessionId, env.COPILOT_AGENT_SESSION_ID);
    const folder = firstText(payload.cwd, env.COPILOT_PROJECT_DIR, env.CLAUDE_PROJECT_DIR);
    // The hooks of a Claude Code plugin get Claude Code's payloads.
    if ("hook_event_name" in payload && !("sessionId" in payload)) {
      return readCommonPayload(payload, { sessionId, folder });
    }
    const moment = TELLTALES.find(([field]) => field in payload)?.[1];
    return moment && { moment, cause: causeOf(payload), sessionId, folder, file: firstText(payload.transcriptPath) };
  },
  inject: (additionalContext) => JSON.stringify({ additionalContext }),
  compactionMark: '"type":"session.compaction_complete"',
} satisfies HookContract;
