// Each option is passed on by name, so that no tool can allow a refused file, trust a patch or accept a changed key.
import { z } from "zod";
import { frameWithin } from "../../engine/checkpoint/fit.ts";
import { age, count, oneLine, someOf } from "../../engine/wording.ts";
import { lines, paragraphs, render, table } from "../output/text.ts";
import { settingsOptions } from "../settings.ts";
import { optionalFlag, optionalList, optionalText, requireProject, tool, within } from "./tool.ts";

const handle = z.string().describe("As the sender pasted it");
/** What surrounds a Digest in a result takes at most this much of the budget. */
const BESIDE_DIGEST_BYTES = 1500;
const LISTED = 40;

export const handOffTool = tool({
  description: "Hand this session to a teammate, redacted, and get the line to send them. Only when the user asks.",
  input: {
    note: optionalText("Where the work stands and what to do next"),
    artifacts: optionalList("Files that travel unchanged"),
    to: optionalList("Names of the only people who may read it"),
    session: optionalText("A session id, if not this one"),
    digest_only: optionalFlag("Leave tool calls and their results out"),
    no_code: optionalFlag("Send no git changes"),
    include: optionalList("Globs of untracked files to send"),
    exclude: optionalList("Globs of changed files to leave out"),
    expires: optionalText("Such as 14d"),
    dry_run: optionalFlag("Show what would travel, and send nothing"),
  },
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  bringsContext: () => true,
  async run({ note, artifacts, to, include, exclude, expires, ...args }, call) {
    const { context, host } = call;
    const session = args.session || (await call.session());
    if (!session || artifacts?.length) requireProject(call);
    const { dryRun, handOff } = await import("../../engine/operations/hand-off.ts");
    const { dryRunText, handOffText } = await import("../output/hand-off.ts");
    const content = { note, artifacts, include, exclude, digestOnly: args.digest_only, code: !args.no_code };
    const settings = settingsOptions({ dryRun: args.dry_run === true });
    const options = { ...settings, ...content, to, expires, session, host: args.session ? undefined : host };
    const budget = context.limits.injectedDigestBytes;
    if (!args.dry_run) {
      const result = await handOff(options, context);
      return within(paragraphs(handOffText(result, context.now()), ...result.notices), budget);
    }
    const result = await dryRun(options, context);
    if (result.failure) throw result.failure;
    const summary = within(paragraphs(dryRunText(result, undefined, undefined), ...result.notices), budget / 3);
    return within(
      paragraphs("This was a dry run, and nothing was sent.", result.digest, `# Contents\n\n${summary}`),
      budget,
    );
  },
});

export const pickUpTool = tool({
  description: "Verify a teammate's hand-off and read its digest.",
  input: {
    handle,
    apply: optionalFlag("Also bring its code changes into the project. Only when the user asks"),
    wait_seconds: z.number().min(0).max(300).optional().describe("How long to wait for it to sync"),
  },
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  bringsContext: () => true,
  async run({ handle: target, apply, wait_seconds: waitSeconds }, call) {
    if (apply) requireProject(call);
    const { context } = call;
    const { pickUp } = await import("../../engine/operations/pick-up.ts");
    const { digestWithin } = await import("../../engine/digest/within.ts");
    const result = await pickUp({ ...settingsOptions({}), target, waitSeconds, apply }, context);
    const { path, manifest, differences, canApply, applied } = result;
    const artifacts = manifest.files.map((file) => file.path).filter((member) => member.startsWith("artifacts/"));
    // File and branch names are the sender's text too.
    const named = lines(
      artifacts.length > 0 && `It holds ${someOf(artifacts)}.`,
      ...differences.map(({ message, remedy }) => [message, remedy && ` ${remedy}`]),
      applied && applied.changed.length > 0 && `Changed: ${someOf(applied.changed)}.`,
      ...(applied?.notices ?? []),
    );
    const beside = lines(
      `Verified and unpacked in ${path}`,
      applied && `Applied ${count(applied.changed.length, "change")} to the working tree, with no commit.`,
      canApply && "If the user wants the sender's code in this checkout, call this again with `apply`.",
      render(named, false) && (await frameWithin("excerpt", BESIDE_DIGEST_BYTES, (room) => within(named, room))),
    );
    const after = `\n\n${render(beside, false)}`;
    const budget = context.limits.injectedDigestBytes - Buffer.byteLength(after);
    return (await frameWithin("hand-off", budget, (room) => digestWithin(result, room))) + after;
  },
});

export const listHandOffsTool = tool({
  description: "List the hand-offs in the team's store, newest first.",
  input: {},
  annotations: { readOnlyHint: true, openWorldHint: true },
  bringsContext: () => false,
  async run(_, { context }) {
    const { list } = await import("../../engine/operations/list.ts");
    const { store, publications } = await list(settingsOptions({}), context);
    if (publications.length === 0) return `Nothing has been handed off through ${store}.`;
    const rows = publications.slice(0, LISTED).map(({ handle, sender, published, state, encrypted, title }) => {
      const when = published ? age(published, context.now()) : "-";
      return [handle, oneLine(sender ?? "-", 20), when, state, encrypted ? "(encrypted)" : oneLine(title ?? "-", 60)];
    });
    const older = publications.length > LISTED && `${count(publications.length - LISTED, "older one")} not shown.`;
    const text = lines(table([["HANDLE", "FROM", "WHEN", "STATE", "TITLE"], ...rows]), older);
    return frameWithin("excerpt", context.limits.injectedDigestBytes, (room) => within(text, room));
  },
});

export const searchHandOffTool = tool({
  description: "Find text in a hand-off's full transcript, or read one of its turns.",
  input: {
    handle,
    text: optionalText("Matched as typed"),
    turn: z.int().min(0).optional().describe("A turn's number"),
  },
  annotations: { readOnlyHint: true, openWorldHint: true },
  bringsContext: () => false,
  async run({ handle: target, text, turn }, { context }) {
    const { search } = await import("../../engine/operations/search.ts");
    const { searchText } = await import("../output/search.ts");
    const found = searchText(await search({ ...settingsOptions({}), target, text, turn }, context), text ?? "");
    return frameWithin("excerpt", context.limits.injectedDigestBytes, (room) => within(found, room));
  },
});
