import { present } from "../../engine/checkpoint/present.ts";
import { checkpointTable, savedText } from "../output/checkpoints.ts";
import { optionalFlag, optionalList, optionalText, requireProject, tool, within } from "./tool.ts";

export const saveCheckpointTool = tool({
  description:
    "Save a checkpoint for this user's next session: your notes, a digest of this session and the git state.",
  input: {
    topic: optionalText("A few words"),
    goal: optionalText("What the work is for"),
    decisions: optionalList("Each with its reason"),
    failed_approaches: optionalList("Each with why it failed"),
    next_steps: optionalList("In order"),
    open_questions: optionalList("For the user"),
    note: optionalText("Anything else, as Markdown"),
    session: optionalText("A session id, if not this one"),
    out: optionalText("A folder that also gets a dated copy to commit"),
  },
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  bringsContext: () => true,
  async run({ failed_approaches, next_steps, open_questions, ...args }, call) {
    requireProject(call);
    const { saveCheckpoint } = await import("../../engine/operations/save-checkpoint.ts");
    const notes = { failedApproaches: failed_approaches, nextSteps: next_steps, openQuestions: open_questions };
    const session = args.session || (await call.session());
    const host = args.session ? undefined : call.host;
    const saved = await saveCheckpoint({ ...args, ...notes, session, host }, call.context);
    return within(savedText(saved), call.context.limits.injectedDigestBytes);
  },
});

export const resumeTool = tool({
  description: "Load this user's own checkpoint of an earlier session, or list their checkpoints.",
  input: {
    name: optionalText("A name, words from a topic or a file. Default: the latest waiting"),
    list: optionalFlag("Only list them"),
  },
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  bringsContext: ({ list }) => !list,
  async run({ name, list }, call) {
    requireProject(call);
    const { context, host } = call;
    if (list) {
      const { listCheckpoints } = await import("../../engine/operations/list-checkpoints.ts");
      return within(checkpointTable(await listCheckpoints(context), context.now()), context.limits.injectedDigestBytes);
    }
    const { resumeCheckpoint } = await import("../../engine/operations/resume-checkpoint.ts");
    const id = await call.session();
    const { checkpoint, project } = await resumeCheckpoint(
      { name, into: host && id ? { host, id } : undefined },
      context,
    );
    return present(checkpoint, project, context);
  },
});
