// Ada hands a session to Bea with the built command, each in a throwaway home. It fails if a step does not go as told.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const root = realpathSync(mkdtempSync(join(tmpdir(), "demo-")));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
const store = join(root, "Dropbox");
const say = (text) => console.log(`\n${styleText("bold", `# ${text}`)}`);

function person(name) {
  const home = join(root, name.toLowerCase());
  const cwd = join(home, "shop");
  mkdirSync(cwd, { recursive: true });
  const { PATH, SystemRoot, TERM, NO_COLOR } = process.env;
  const env = { PATH, SystemRoot, TERM, NO_COLOR, HOME: home, USERPROFILE: home };
  function git(...args) {
    const identity = ["-c", `user.name=${name}`, "-c", "user.email=demo@example.invalid"];
    const { status, stderr } = spawnSync("git", [...identity, ...args], { cwd, env, encoding: "utf8" });
    assert.equal(status, 0, stderr ?? "The demo needs git on the PATH.");
  }
  function overtoyou(expectedExit, ...args) {
    const typed = args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
    console.log(styleText("cyan", `${name}$ overtoyou ${typed}`));
    const options = { cwd, env, stdio: ["ignore", "inherit", "inherit"] };
    const { status } = spawnSync(process.execPath, [inRepository("dist/overtoyou.mjs"), ...args], options);
    assert.equal(status, expectedExit, `overtoyou ${args[0]} exited ${status}`);
  }
  return { home, cwd, git, overtoyou, write: (path, text) => writeFileSync(join(cwd, path), text) };
}

const [ada, bea] = [person("Ada"), person("Bea")];
const token = `ghp_${randomBytes(18).toString("hex")}`;
const password = randomBytes(9).toString("hex");
const code = (rounding) => `export const cents = (amount) => Math.${rounding}(amount * 100);\n`;

ada.git("init", "--initial-branch", "main");
ada.write("refund.js", code("floor"));
ada.git("add", ".");
ada.git("commit", "--message", "Add refunds");
ada.git("clone", "--bare", ".", join(root, "shop.git"));
ada.git("remote", "add", "--fetch", "origin", join(root, "shop.git"));
bea.git("clone", join(root, "shop.git"), ".");
ada.write("refund.js", code("round"));
ada.write("../deploy.sh", `#!/bin/sh\nexport GITHUB_TOKEN=${token}\n`);
ada.write("../affected-orders.csv", "order,cents_short\n1041,1\n1187,1\n");

const sessions = join(ada.home, ".claude", "projects", ada.cwd.replace(/[^A-Za-z0-9]/g, "-"));
mkdirSync(sessions, { recursive: true });
const session = readFileSync(inRepository("fixtures/demo/session.jsonl"), "utf8")
  .replaceAll("PROJECT_FOLDER", JSON.stringify(ada.cwd).slice(1, -1))
  .replaceAll("PLANTED_TOKEN", token)
  .replaceAll("PLANTED_PASSWORD", password);
writeFileSync(join(sessions, `${JSON.parse(session.split("\n")[0]).sessionId}.jsonl`), session);

say("Ada chooses the folder that her team shares.");
ada.overtoyou(0, "init", "--store", store, "--name", "Ada");

say("She attaches a script that holds a token. It is refused, and nothing is sent.");
ada.overtoyou(3, "hand-off", "--artifact", "../deploy.sh");

say("Her session holds that token too, and a database password. There they are redacted.");
ada.overtoyou(0, "hand-off", "--artifact", "../affected-orders.csv", "--note", "Only the split test still fails");

say("Bea picks it up in her own clone, with Ada's uncommitted fix.");
const handle = readdirSync(store).find((name) => name.startsWith("refunds"));
bea.overtoyou(0, "pick-up", handle, "--store", store, "--apply");

assert.equal(readFileSync(join(bea.cwd, "refund.js"), "utf8"), code("round"));
const files = [store, bea.home]
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile());
for (const { parentPath, name } of files) {
  const bytes = readFileSync(join(parentPath, name));
  assert(!bytes.includes(token) && !bytes.includes(password), `A planted credential is in ${name}.`);
}
say("Checked: Bea has the fix, and neither planted credential is in the store or in her home.");
