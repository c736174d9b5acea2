// A host with no session-start hook gets its checkpoint with the first tool result. One test a rule.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { Shelf } from "../../src/engine/checkpoint/shelf.ts";
import { LIMITS } from "../../src/engine/limits.ts";
import { handOff } from "../../src/engine/operations/hand-off.ts";
import { planRewiring } from "../../src/engine/wiring/install.ts";
import { hookedUser } from "../support/hooked.ts";
import { connectInProcess } from "../support/mcp.ts";
import { smallPackage } from "../support/package.ts";

const PRICES = "Round every lantern price to whole cents";
const SEARCH = "Make the search ignore accents";

/** Two checkpoints are waiting, so that a rule is not kept merely because none is left. */
async function setUp() {
  const ada = hookedUser();
  const sessions = [ada.session(), ada.session()];
  for (const [index, prompt] of [SEARCH, PRICES].entries()) {
    await sessions[index].turn(prompt);
    await sessions[index].end();
  }
  const connect = ({ cwd = ada.project, limits, ...options } = {}) =>
    connectInProcess(ada.context({ cwd, ...(limits && { limits }) }), options);
  return { ada, connect, session: sessions[0], root: pathToFileURL(ada.project).href };
}

/** What came after the tool's own answer. */
const added = async (client, args, options) => (await client.use("list_handoffs", args, options)).texts[1];

test("it follows the tool's own answer, with one line that says why, within the budget", async () => {
  const { ada, connect, session } = await setUp();
  await session.save({ goal: PRICES, note: "A long note. ".repeat(2000) });
  const { texts } = await (await connect()).use("list_handoffs");
  expect(texts).toEqual([
    expect.stringContaining("Nothing has been handed off"),
    expect.stringMatching(new RegExp(`^[^\n]*no session-start hook[^\n]*\n<overtoyou-checkpoint>.*${PRICES}`, "s")),
  ]);
  expect(Buffer.byteLength(texts[1])).toBeLessThanOrEqual(LIMITS.injectedDigestBytes);
  expect((await ada.list())[0].state).toBe("restored");
});

test("it comes once a session, also to calls made at once", async () => {
  const client = await (await setUp()).connect();
  const all = [...(await Promise.all([added(client), added(client)])), await added(client)];
  expect(all.filter(Boolean)).toEqual([expect.stringContaining(PRICES)]);
});

test("it comes once to each session of a client that shares one server between them", async () => {
  const client = await (await setUp()).connect({ name: "codex-mcp-client" });
  const inThread = (threadId) => added(client, {}, { meta: { threadId } });
  expect(await inThread("one")).toContain(PRICES);
  expect(await inThread("one")).toBeUndefined();
  expect(await inThread("two")).toContain(SEARCH);
});

test.each([
  ["search_handoff", { handle: "no-such-handle", text: "x" }],
  ["resume", { name: "no such checkpoint" }],
])("it is still owed after %s failed", async (tool, args) => {
  const client = await (await setUp()).connect();
  expect(await client.use(tool, args)).toMatchObject({ isError: true, texts: [expect.not.stringContaining(PRICES)] });
  expect(await added(client)).toContain(PRICES);
});

test("it is still owed after a call was cancelled at the last moment", async () => {
  const client = await (await setUp()).connect();
  const cancel = new AbortController();
  const names = Shelf.prototype.names;
  vi.spyOn(Shelf.prototype, "names").mockImplementationOnce(function () {
    cancel.abort();
    return names.call(this);
  });
  await expect(added(client, {}, { signal: cancel.signal })).rejects.toThrow(/abort/i);
  expect(await added(client)).toContain(PRICES);
});

test.each([
  ["claude", "claude-code", ".claude/settings.json", { disableAllHooks: true }],
  ["gemini", "gemini-cli-mcp-client", ".gemini/settings.json", { hooksConfig: { enabled: false } }],
  ["copilot", "copilot-cli", ".copilot/hooks/overtoyou.json", { disableAllHooks: true }],
])("it does not come while our hook is installed and enabled for %s", async (target, name, path, off) => {
  const { ada, connect } = await setUp();
  expect(await added(await connect({ name }))).toContain(PRICES);

  await (await planRewiring({ step: "install", target, source: smallPackage(ada.box) }, ada.context())).apply();
  expect(await added(await connect({ name }))).toBeUndefined();

  const file = join(ada.home, path);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...off }));
  expect(await added(await connect({ name }))).toContain(SEARCH);
});

test.each(["resume", "pick_up", "save_checkpoint", "hand_off"])(
  "it does not come with %s, or after it",
  async (tool) => {
    const { ada, connect, session } = await setUp();
    const { handle } = await handOff({ session: session.file }, ada.context());
    const args = { resume: {}, pick_up: { handle } }[tool] ?? { session: session.file };
    const client = await connect();
    const { texts, isError } = await client.use(tool, args);
    expect({ texts, isError }).toEqual({ texts: [expect.any(String)], isError: undefined });
    expect(await added(client)).toBeUndefined();
  },
);

test("its project is the tool's argument, else the client's root, else the working directory", async () => {
  const { ada, connect, root } = await setUp();
  const [argued, working] = ["argued", "working"].map((name) => ada.box.folder(name));
  await ada.work("Tidy up the argued shop", { cwd: argued });
  await ada.work("Tidy up the working shop", { cwd: working });
  const rooted = { cwd: working, roots: () => [root] };
  expect(await added(await connect(rooted), { project: argued })).toContain("the argued shop");
  expect(await added(await connect(rooted))).toContain(PRICES);
  expect(await added(await connect({ cwd: working }))).toContain("the working shop");
  expect(await added(await connect({ cwd: ada.box.folder("new") }))).toBeUndefined();
});

test.each([
  ["at the root of the disk", () => ({ cwd: "/" })],
  ["in the home folder", ({ home }) => ({ cwd: home })],
  ["with two roots", ({ home }, root) => ({ cwd: "/", roots: () => [root, pathToFileURL(home).href] })],
])("no project is guessed for a server started %s, and it stays owed", async (_, options) => {
  const { ada, connect, root } = await setUp();
  await ada.work("Tidy up my home folder", { cwd: ada.home });
  const client = await connect(options(ada, root));
  expect(await added(client)).toBeUndefined();
  expect(await added(client, { project: ada.project })).toContain(PRICES);
});

test("it is one that existed when the call began", async () => {
  const { connect, session, root } = await setUp();
  async function roots() {
    await session.save({ goal: "Saved while the call ran" });
    await session.turn("Journaled while the call ran");
    return [root];
  }
  const text = await added(await connect({ roots }));
  expect(text).toContain(PRICES);
  expect(text).not.toContain("while the call ran");
});

test("it says so if it had to be built in a reduced form", async () => {
  const { ada, connect } = await setUp();
  await ada.session().turn("Crash before the end");
  expect(await added(await connect({ limits: { checkpointBuildMs: 0 } }))).toContain("built in a reduced form");
});
