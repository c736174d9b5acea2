// Someone whose Claude Code runs our hooks: in this process, on a clock that the test moves.
import { join } from "node:path";
import { patientCaller } from "../../src/engine/checkpoint/background.ts";
import { handleHook } from "../../src/engine/checkpoint/handle-hook.ts";
import { listCheckpoints } from "../../src/engine/operations/list-checkpoints.ts";
import { saveCheckpoint } from "../../src/engine/operations/save-checkpoint.ts";
import { ClaudeSession } from "./claude-session.ts";
import { sandbox } from "./sandbox.ts";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
/** So that a busy machine changes no result. */
const PATIENT = { checkpointBuildMs: DAY, checkpointGitMs: DAY, hostWriteMs: 0 };

export function hookedUser({ git = false, limits = {}, variables = {} } = {}) {
  const box = sandbox();
  // Most tests are not about git, and without it on the PATH they start no process.
  const person = box.person("ada", { ...(!git && { PATH: "" }), ...variables });
  if (git) {
    person.git("init", "--quiet", "--initial-branch=main");
    person.git("commit", "--quiet", "--allow-empty", "--message=Open the shop");
  }
  let time = Date.now();
  let sessions = 0;
  const context = (options) =>
    person.context({ limits: { ...PATIENT, ...limits }, now: () => new Date(++time), ...options });

  /** What the hook prints. `detach` replaces doing each job on the spot. */
  function hook(host, payload, { process, detach, ...options } = {}) {
    const own = context(options);
    return handleHook(host, payload, { ...patientCaller(own), ...(detach && { detach }), process }, own);
  }

  function session({ cwd = person.project, ...options } = {}) {
    const records = new ClaudeSession(cwd, `5e551011-0000-4000-8000-${String(++sessions).padStart(12, "0")}`);
    const { id } = records;
    const file = join(person.home, ".claude", "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"), `${id}.jsonl`);
    const send = (hook_event_name, fields) =>
      hook("claude", { hook_event_name, session_id: id, transcript_path: file, cwd, ...fields }, options);
    return {
      id,
      file,
      records,
      send,
      /** The text that the model gets. */
      async start(source = "startup") {
        const output = await send("SessionStart", { source });
        return output && JSON.parse(output).hookSpecificOutput.additionalContext;
      },
      turn(prompt, reply = "Done.") {
        records.user(prompt).say(reply).save(file);
        return send("Stop");
      },
      end: (reason = "other") => send("SessionEnd", { reason }),
      save: (notes) => saveCheckpoint({ session: file, ...notes }, context({ cwd })),
    };
  }

  return {
    ...person,
    box,
    context,
    hook,
    session,
    state: context().stateFolder,
    write: (path, content) => box.write(join("ada", "project", path), content),
    wait: (milliseconds) => (time += milliseconds),
    list: async (options) => (await listCheckpoints(context(options))).checkpoints,
    /** A whole session of one turn. */
    async work(prompt, options) {
      const one = session(options);
      await one.start();
      await one.turn(prompt);
      await one.end();
      return one;
    },
  };
}
