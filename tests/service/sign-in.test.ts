import { spawn } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { signInFile } from "../../src/engine/store/service-client/tokens.ts";
import { ENTRY, sandbox } from "../support/sandbox.ts";
import { addressOf, startRig } from "./harness.ts";
import { end } from "./rig/processes.ts";
import { approveInBrowser } from "./rig/provider.ts";

const rig = await startRig();
afterAll(rig.stop);

const { state } = rig.provider;

/** Runs `login`, and does in the browser what it asks. */
async function logIn(name, answers) {
  const person = sandbox().person(name, { OVERTOYOU_STORE: rig.balancer.origin });
  const child = spawn(process.execPath, [ENTRY, "login", "--json"], { env: person.env });
  onTestFinished(() => end(child));
  const printed = json(child.stdout);
  for await (const line of createInterface(child.stderr)) {
    const page = /^Open (\S+)/.exec(line)?.[1];
    if (page) await approveInBrowser(page, name, answers);
  }
  return { ...person, result: await printed, file: signInFile(new URL(rig.url), person.context()) };
}

function shortenTokens() {
  const before = state.accessTokenSeconds;
  // Short enough to be due for renewal from the start.
  state.accessTokenSeconds = 29;
  const restore = () => void Object.assign(state, { accessTokenSeconds: before });
  onTestFinished(restore);
  return restore;
}

test("login signs in by the device flow and keeps the tokens for the user alone", async () => {
  const ana = await logIn("ana");
  expect(ana.result).toEqual({
    ok: true,
    store: rig.url,
    service: rig.name,
    you: addressOf("ana"),
    emailVerified: true,
    tokenFrom: "login",
  });
  expect(statSync(ana.file).mode & 0o777).toBe(0o600);
  expect(await ana.json(["list"])).toMatchObject({ status: 0, publications: [] });
  const asRobot = await ana.json(["login", "--status"], { env: { OVERTOYOU_TOKEN: await rig.token("robot") } });
  expect(asRobot).toMatchObject({ you: addressOf("robot"), tokenFrom: "OVERTOYOU_TOKEN" });
});

test("declining in the browser saves nothing", async () => {
  const ben = await logIn("ben", { abort: "yes" });
  expect(ben.result.error).toMatchObject({ code: "not-signed-in", message: expect.stringContaining("access_denied") });
  expect(statSync(ben.file, { throwIfNoEntry: false })).toBeUndefined();
});

test("several commands at once spend a rotating refresh token once", async () => {
  const restore = shortenTokens();
  const cy = await logIn("cy");
  restore();
  const before = state.refreshes;
  const results = await Promise.all(Array.from({ length: 4 }, () => cy.json(["list"])));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(state.refreshes - before).toBe(1);
});

test("signing out deletes the tokens, and a copy of them can no longer be renewed", async () => {
  shortenTokens();
  const dee = await logIn("dee");
  const copy = readFileSync(dee.file);
  expect(await dee.json(["login", "--forget"])).toMatchObject({ wasSignedIn: true, revoked: true });
  expect((await dee.json(["list"])).error.message).toContain("not signed in");
  writeFileSync(dee.file, copy);
  const { status, error } = await dee.json(["list"]);
  expect([status, error.message, error.remedy]).toEqual([
    7,
    expect.stringContaining("has ended"),
    expect.stringContaining("overtoyou login"),
  ]);
});

test("an OVERTOYOU_TOKEN that the service refuses is named, and not shown", async () => {
  const token = `${await rig.token("eve")}x`;
  const { status, stderr } = await sandbox()
    .person("eve", { OVERTOYOU_TOKEN: token })
    .run(["list", "--store", rig.url]);
  expect([status, stderr]).toEqual([7, expect.stringContaining("does not accept OVERTOYOU_TOKEN")]);
  expect(stderr).not.toContain("eyJ");
});
