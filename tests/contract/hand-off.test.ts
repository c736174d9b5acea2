import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parse } from "shell-quote";
import { describe, expect, test } from "vitest";
import { handOff, redact } from "../../src/engine/index.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { filesUnder, sandbox, textUnder } from "../support/sandbox.ts";

const token = fakeToken("hand-off");

function team(variables) {
  const box = sandbox();
  const [ada, bea] = [box.person("ada", variables), box.person("bea")];
  const session = new ClaudeSession(ada.project).user("Fix the refund rounding.").shell("env", `CI=${token}`);
  session.say("It is fixed.").install(ada.home);
  return { box, ada, bea, session };
}

describe("hand-off", () => {
  test("ends with a line that a teammate can paste whole, who can read it, and what to rotate", async () => {
    const { box, ada, bea } = team();
    const { status, stdout } = await ada.run(["hand-off"]);
    expect(status).toBe(0);
    expect(stdout).toContain(`anyone who can open ${box.store} can read it`);
    expect(stdout).toMatch(/Redacted 1 credential: github.*\n.*rotate/);
    const pasted = `“${stdout.trim().split("\n").at(-1).toUpperCase()}”`;
    expect((await bea.json(["pick-up", pasted])).digest).toContain("Fix the refund rounding.");
    expect(await ada.json(["hand-off"])).toMatchObject({ status: 0, ok: true, alreadyPublished: true });
  });

  test("names the ten commonest kinds of credential, and says where the others are listed", async () => {
    const { box, ada, session } = team();
    const patterns = Array.from({ length: 11 }, (_, index) => ({ id: `door${index}`, pattern: `door ${index}:\\d+` }));
    box.write("ada/.config/overtoyou/config.json", JSON.stringify({ redaction: { patterns } }));
    session.say(`${patterns.map((_, index) => `door ${index}:47`).join(", ")}, door 10:48`).install(ada.home);
    expect((await ada.run(["hand-off"])).stdout).toMatch(
      /Redacted 13 credentials: door10 \(2\), github-token, door0, .*door7 and 2 more kinds, which --dry-run lists\n/,
    );
  });

  test("is picked up with --resume before the handle too, and not with no handle", async () => {
    const { ada } = team();
    const { handle } = await ada.json(["hand-off"]);
    expect(await ada.json(["pick-up", "--resume", handle])).toMatchObject({ handle, resumed: { host: "claude" } });
    expect(await ada.json(["pick-up", "--resume", "codex"])).toMatchObject({
      status: 2,
      error: { message: "No hand-off was named." },
    });
  });

  test("is said to need its path for a search only when it was picked up by its path", async () => {
    const { ada, bea } = team();
    const { handle, path } = await ada.json(["hand-off"]);
    expect((await bea.run(["pick-up", path])).stdout).toContain("the path that you gave here");
    expect((await bea.run(["pick-up", handle])).stdout).not.toContain("the path that you gave here");
  });

  test("knows the values in the .env at the repository's root when the session began below it", async () => {
    const { box, ada } = team();
    const password = seededText("root", 14);
    ada.git("init");
    box.write("ada/project/.env", `DB_PASSWORD=${password}\n`);
    const below = new ClaudeSession(box.folder("ada", "project", "api")).user(`Try ${password} on staging.`);
    const { digest } = await ada.json(["hand-off", "--session", below.save(join(box.root, "below.jsonl"))]);
    expect(digest).toContain("Try [redacted:");
  });

  test("with no store set, it stays on this machine and gives no line to send", async () => {
    const { ada } = team({ OVERTOYOU_STORE: undefined });
    const { stdout } = await ada.run(["hand-off"]);
    expect(stdout).toContain("on this machine only");
    expect(stdout).not.toContain("overtoyou pick-up");
  });
});

describe("a dry run", () => {
  test("sends nothing, and its command sends just what it showed after the session has grown", async () => {
    const { box, ada, bea, session } = team();
    const out = join(box.root, "preview");
    const shown = await ada.json(["hand-off", "--dry-run", "--out", out, "--note", "It's $HOME's turn"]);
    expect(readdirSync(box.store)).toEqual([]);
    expect(shown.redactions).toMatchObject([{ place: expect.stringContaining("turn 1") }]);

    // An agent that ran the dry run has its output, placeholders and all, in the session.
    session.shell("overtoyou hand-off --dry-run", JSON.stringify(shown));
    session.user("Something private, said later.").say("Noted.").install(ada.home);
    const sent = await ada.json(parse(shown.command).slice(1));
    expect(sent.id).toBe(shown.id);
    const { path } = await bea.json(["pick-up", sent.handle]);
    expect(filesUnder(out).map((file) => relative(out, file))).toEqual(readdirSync(path).sort());
    expect(textUnder(out)).toBe(textUnder(path));
  });

  test("its command sends nothing once an artifact has changed", async () => {
    const { box, ada } = team();
    const notes = box.write("notes.md", "first");
    const { command } = await ada.json(["hand-off", "--dry-run", "--artifact", notes]);
    writeFileSync(notes, "second");
    expect(await ada.json(parse(command).slice(1))).toMatchObject({ error: { code: "changed-since-dry-run" } });
    expect(readdirSync(box.store)).toEqual([]);
  });

  test("shows every refusal at once and exits as the real run does, with no value printed", async () => {
    const { box, ada } = team();
    const files = [box.write("deploy.sh", `#!/bin/sh\nrun ${token}\n`), box.write("id_ed25519", "anything")];
    const flags = files.flatMap((file) => ["--artifact", file]);
    for (const mode of [["--dry-run"], []]) {
      const { status, stdout, stderr } = await ada.run(["hand-off", ...flags, ...mode]);
      expect(status).toBe(3);
      expect(stderr).toMatch(/deploy\.sh\D+2\b.*github/);
      expect(stderr).toContain("id_ed25519");
      expect(stdout + stderr).not.toContain(token.slice(4));
    }
    expect(readdirSync(box.store)).toEqual([]);
  });
});

describe("exit codes", () => {
  const failure = (status, code) => ({
    status,
    ok: false,
    error: { code, message: expect.any(String), remedy: expect.any(String) },
  });

  test("2 for bad usage, whose message does not repeat a credential", async () => {
    const result = await team().ada.json(["hand-off", `--${token}`]);
    expect(result).toMatchObject(failure(2, "usage"));
    expect(JSON.stringify(result)).not.toContain(token.slice(4));
  });

  test("2 with both listed when two sessions could be meant, and 8 for an unknown one", async () => {
    const { ada, session } = team();
    const other = new ClaudeSession(ada.project, "0e551011-0000-4000-8000-000000000002").user("Other work.");
    other.install(ada.home);
    const result = await ada.json(["hand-off"]);
    expect(result).toMatchObject(failure(2, "session-ambiguous"));
    for (const { id } of [session, other]) expect(result.error.message).toContain(id);
    expect(await ada.json(["hand-off", "--session", "ffffffff"])).toMatchObject(failure(8, "session-not-found"));
  });

  test("7 for a store that is not there, which is not made", async () => {
    const { box, ada } = team();
    const store = join(box.root, "unmounted");
    expect(await ada.json(["hand-off", "--store", store])).toMatchObject(failure(7, "store-unreachable"));
    expect(existsSync(store)).toBe(false);
  });

  test("4 for a swapped bundle, 5 for a damaged one, 6 for a short one, 8 for none", async () => {
    const { box, ada, bea } = team();
    const { handle, path } = await ada.json(["hand-off"]);
    const file = join(path, "bundle.tar.gz");
    const bytes = readFileSync(file);
    const escaping = gunzipSync(bytes);
    escaping.write("../../../x.md", 0);
    const bare = box.write("bare.tar.gz", gzipSync(escaping));
    expect(await bea.json(["pick-up", bare])).toMatchObject({ status: 4, ok: false });

    rmSync(file);
    writeFileSync(file, Buffer.from(bytes).fill(0, 100, 200));
    expect(await bea.json(["pick-up", handle])).toMatchObject(failure(5, "damaged-bundle"));
    truncateSync(file, 50);
    expect(await bea.json(["pick-up", handle])).toMatchObject(failure(6, "still-arriving"));
    rmSync(path, { recursive: true });
    expect(await bea.json(["pick-up", handle])).toMatchObject(failure(8, "handle-not-found"));
  });

  test("1 for a fault of ours, whose message is redacted too", async () => {
    const { box, ada } = team();
    const fault = box.write("fault.cjs", `Date.prototype.toISOString = () => { throw new TypeError("${token}"); };`);
    const result = await ada.json(["hand-off"], { env: { NODE_OPTIONS: `--require ${JSON.stringify(fault)}` } });
    expect(result).toMatchObject(failure(1, "bug"));
    expect(JSON.stringify(result)).not.toContain(token.slice(4));
  });
});

test("the team's own values are kept out of errors, session titles and the library's redact", async () => {
  const { box, ada } = team();
  const value = "Project Bluebird";
  box.write("ada/.config/overtoyou/config.json", JSON.stringify({ redaction: { values: [value] } }));
  new ClaudeSession("/elsewhere", "0e551011-0000-4000-8000-000000000002").user(`Ship ${value}.`).install(ada.home);
  const shown = [
    (await ada.run(["hand-off", "--artifact", `${value}.txt`])).stderr,
    (await ada.run(["sessions"])).stdout,
    await redact(`Ship ${value}.`, {}, { env: ada.env, cwd: ada.project }),
  ];
  for (const text of shown) expect(text).toContain("[redacted:");
  expect(shown.join()).not.toContain(value);
});

describe("init and doctor", () => {
  test("init offers the synced folders, and doctor names each setting's source and proves a round trip", async () => {
    const { box, ada } = team({ OVERTOYOU_STORE: undefined, OVERTOYOU_NAME: undefined });
    const store = join(box.folder("ada", "Dropbox"), "overtoyou");
    expect((await ada.json(["init"])).error.offers).toEqual([{ label: "Dropbox", store }]);
    expect((await ada.run(["init", "--store", store, "--name", "Ada"])).status).toBe(0);

    const before = filesUnder(store);
    const { status, settings, checks } = await ada.json(["doctor"], { env: { OVERTOYOU_NAME: "Countess" } });
    expect(status).toBe(0);
    expect(settings).toMatchObject({ store: { value: store, source: "config" }, name: { source: "environment" } });
    expect(checks).toContainEqual(expect.objectContaining({ name: "round trip", status: "ok" }));
    expect(filesUnder(store)).toEqual(before);
  });
});

test("a commit hash in a short reply stays, though the agent had just spoken of a token", async () => {
  const { ada, session } = team();
  const pasted = `Downloaded 'shop@main' (SHA:${Buffer.from(seededText("commit", 20)).toString("hex")})`;
  session.say("Pass a PAT via the `token` input that has read access to the fork.").user(pasted).install(ada.home);
  expect((await ada.json(["hand-off"])).digest).toContain(pasted);
});

test("inside a host that has yet to write its session, hand-off waits for it", async () => {
  const { ada } = team();
  const late = new ClaudeSession(ada.project, "0e551011-0000-4000-8000-000000000002").user("Written late.");
  const env = { ...ada.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: late.id };
  setTimeout(() => late.install(ada.home), 400);
  const { title } = await handOff({ dryRun: true }, { env, cwd: ada.project, limits: { hostWriteMs: 30_000 } });
  expect(title).toBe("Written late.");
});
