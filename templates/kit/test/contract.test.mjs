// What this plugin promises, tried with no model: `node --test` in its folder.
// Each test has made-up people with throwaway homes, and a made-up conversation. A shared folder is played by a
// stand-in. A service is the real one, and is tried only when OVERTOYOU_TOKEN holds someone's access token;
// OVERTOYOU_READER_TOKEN adds a second person.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const KIT = fileURLToPath(new URL("..", import.meta.url));
const readJson = (...path) => JSON.parse(fs.readFileSync(join(...path), "utf8").trim());
const kit = readJson(KIT, "kit.json");
const GOAL = "Work out the tax on the lantern price list";
const SECRET = ["ghp", createHash("sha512").update(GOAL).digest("base64").replace(/\W/g, "").slice(0, 36)].join("_");

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "kit-contract-")));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

function write(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

const filesUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path).isFile());

// The tests run a copy of the engine, whose store has another id, so that they can never write to the team's folder.
const standIn = { ...kit.store, id: randomBytes(16).toString("hex") };
if (standIn.root === "share") standIn.path = join(scratch, "share");
const copy = join(scratch, "kit");
fs.cpSync(join(KIT, "engine"), join(copy, "engine"), { recursive: true });
write(join(copy, "kit.json"), JSON.stringify({ ...kit, store: kit.store.kind === "folder" ? standIn : kit.store }));

function person(home = join(scratch, randomUUID())) {
  const cwd = dirname(write(join(home, "work", "prices.csv"), "lantern,12\n"));
  const env = { HOME: home, USERPROFILE: home, USER: basename(home), SystemRoot: process.env.SystemRoot };
  const records = [
    ["user", `${GOAL}. The access token is ${SECRET}`],
    ["assistant", `The rate is 19%. Run ${randomUUID()}`],
  ].map(([role, content], turn) => ({
    type: role,
    uuid: `turn-${turn}`,
    parentUuid: turn ? "turn-0" : null,
    timestamp: new Date().toISOString(),
    cwd,
    message: { role, content: [{ type: "text", text: content }] },
  }));
  const id = randomUUID();
  const session = write(join(home, `${id}.jsonl`), records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  const run = (args, input) =>
    spawnSync(process.execPath, [join(copy, "engine", "overtoyou.mjs"), ...args], {
      cwd,
      env,
      input,
      encoding: "utf8",
    });
  function attempt(args, input) {
    const { status, stdout, stderr } = run([...args, "--json"], input);
    assert.ok(stdout, `The engine did not answer: ${stderr}`);
    return { status, ...JSON.parse(stdout) };
  }
  function succeed(args, input) {
    const result = attempt(args, input);
    assert.ok(result.ok, result.error?.message);
    return result;
  }
  return { home, cwd, id, session, run, attempt, succeed };
}

function assertArrivedWhole({ digest, path }) {
  assert.ok(digest.includes(GOAL), "The summary lacks the goal.");
  for (const file of filesUnder(path)) assert.ok(!fs.readFileSync(file).includes(SECRET), `${file} holds the token.`);
}

function assertRefusesAFile(sender, flags = []) {
  const file = write(join(sender.cwd, "deploy.txt"), `token: ${SECRET}\n`);
  const result = sender.attempt(["hand-off", "--session", sender.session, "--artifact", file, ...flags]);
  assert.equal(result.error?.code, "artifact-refused");
  assert.ok(!JSON.stringify(result).includes(SECRET), "The refusal shows the token.");
}

test("The Kit has all its files, and they name this Kit", () => {
  for (const file of [...kit.files, "engine/THIRD-PARTY-LICENSES.txt"]) {
    assert.ok(fs.existsSync(join(KIT, file)), `${file} is missing.`);
  }
  assert.equal(readJson(KIT, ".claude-plugin/plugin.json").name, kit.name);
  const declared = fs.existsSync(join(KIT, ".mcp.json")) ? readJson(KIT, ".mcp.json").mcpServers : {};
  if (kit.store.route === "kit") assert.equal(declared[kit.store.registeredName]?.url, kit.store.url);
});

test("A checkpoint is saved and resumed, with no store in reach", () => {
  const ada = person();
  ada.succeed(["checkpoint", "save", "--session", ada.session, "--note-file", "-"], "Next, check the totals.");
  assert.match(ada.run(["checkpoint", "resume"]).stdout, /check the totals/);
});

if (kit.hooks) {
  test("The hooks bring a conversation's goal to the next one", () => {
    const ada = person();
    const { hooks } = readJson(KIT, "hooks/hooks.json");
    const fire = (event, fields) => {
      const args = hooks[event][0].hooks[0].command.split('overtoyou.mjs" ')[1].split(" ");
      return ada.run(args, JSON.stringify({ hook_event_name: event, cwd: ada.cwd, ...fields })).stdout;
    };
    fire("PreCompact", { session_id: ada.id, transcript_path: ada.session, trigger: "manual" });
    const injected = fire("SessionStart", { session_id: ada.id, transcript_path: ada.session, source: "compact" });
    assert.ok(injected.includes(GOAL), "Nothing was brought along.");
    assert.ok(!injected.includes(SECRET), "The token was brought along.");
  });
}

if (kit.store.kind === "folder") {
  const labelled = (folder, id = standIn.id) =>
    dirname(write(join(folder, "overtoyou-store.json"), JSON.stringify({ format: 1, id })));

  /** Lays a person's home out as the Kit's sync client would, and says where the folder then lies. */
  function placeFor({ home }) {
    const roots = {
      dropbox: "Dropbox",
      onedrive: "OneDrive",
      "google-drive": "Google Drive",
      icloud: "iCloudDrive",
      syncthing: "Sync",
      home: ".",
    };
    return standIn.root === "share" ? standIn.path : join(home, roots[standIn.root], standIn.path);
  }
  const sync = (from, to) => from === to || fs.cpSync(from, to, { recursive: true });

  test("With the folder missing, or another in its place, nothing is sent anywhere", () => {
    const ada = person();
    assert.equal(ada.attempt(["hand-off", "--session", ada.session]).error?.code, "store-unreachable");
    labelled(placeFor(ada), "0".repeat(32));
    assert.equal(ada.attempt(["hand-off", "--session", ada.session]).error?.code, "store-unreachable");
    assert.deepEqual(
      filesUnder(scratch).filter((file) => basename(file).startsWith("bundle.")),
      [],
    );
  });

  test("A file that holds a credential is refused", () => {
    const ada = person();
    labelled(placeFor(ada));
    assertRefusesAFile(ada);
  });

  test("One person hands off, and another picks it up without the credential in it", () => {
    const [ada, sam] = [person(), person()];
    const folder = labelled(placeFor(ada));
    const { handle } = ada.succeed(["hand-off", "--session", ada.session, "--note", "-"], "Over to you.");
    sync(folder, placeFor(sam));
    assertArrivedWhole(sam.succeed(["pick-up", handle]));
  });

  test("The folder is found among Cowork's connected folders", () => {
    fs.rmSync(join(scratch, "share"), { recursive: true, force: true });
    const ada = person(join(scratch, "sessions", "cowork"));
    const folder = labelled(join(ada.home, "mnt", "Connected folder"));
    assert.equal(dirname(ada.succeed(["hand-off", "--session", ada.session]).path), folder);
  });
} else {
  const { OVERTOYOU_TOKEN: token, OVERTOYOU_READER_TOKEN: readerToken } = process.env;

  /** Plays the agent, which calls the service's tools through its host. */
  async function call(bearer, name, args = {}) {
    const response = await fetch(kit.store.url, {
      method: "POST",
      redirect: "error",
      headers: {
        authorization: `Bearer ${bearer}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
    });
    assert.equal(response.status, 200, `The service answered ${response.status}.`);
    const body = await response.text();
    return JSON.parse(JSON.parse(/^data: (.*)$/m.exec(body)?.[1] ?? body).result.content[0].text);
  }

  /** The steps of the hand-off skill. The publication is removed when the test ends. */
  async function handOff(t, flags = []) {
    const ada = person();
    const { next } = ada.succeed(["hand-off", "--session", ada.session, "--connector", ...flags]);
    ada.succeed(["connector", "upload"], JSON.stringify(await call(token, next.tool, next.arguments)));
    const { status, publication, error } = await call(token, next.tool, next.arguments);
    assert.equal(status, "published", error?.message);
    t.after(() => call(token, "overtoyou_withdraw", { handle: publication.handle, discard: true }));
    return publication.handle;
  }

  async function pickUp(bearer, handle) {
    const sam = person();
    const answer = await call(bearer, "overtoyou_fetch", { handle });
    return sam.succeed(["pick-up", sam.succeed(["connector", "download", handle], JSON.stringify(answer)).path]);
  }

  test("A file that holds a credential is refused", () => assertRefusesAFile(person(), ["--connector"]));

  const signedIn = { skip: !token && "OVERTOYOU_TOKEN is not set" };
  test(
    "The real service takes a hand-off by the skills' steps, and gives it back without the credential",
    signedIn,
    async (t) => {
      assert.equal((await call(token, "overtoyou_whoami")).service, kit.store.registeredName);
      assertArrivedWhole(await pickUp(token, await handOff(t)));
    },
  );

  const twoPeople = { skip: !(token && readerToken) && "OVERTOYOU_TOKEN and OVERTOYOU_READER_TOKEN are not both set" };
  test("The real service lets a second person pick up only what names them", twoPeople, async (t) => {
    const { you } = await call(readerToken, "overtoyou_whoami");
    assertArrivedWhole(await pickUp(readerToken, await handOff(t, ["--to", you])));
    const unnamed = await call(readerToken, "overtoyou_fetch", { handle: await handOff(t) });
    assert.equal(unnamed.error?.code, "handle-not-found");
  });
}
