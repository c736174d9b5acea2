import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { senderRedactor } from "../../src/engine/redact/sender.ts";
import { scanSession } from "../../src/engine/redact/session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { ENTRY, sandbox } from "../support/sandbox.ts";
import { transcriptOf } from "../support/transcript.ts";

const password = (seed) => `${seededText(seed, 10)}42`;
const base64 = (text) => Buffer.from(text).toString("base64");

describe("known values", () => {
  test("a value found late goes earlier too, bare or encoded, under one placeholder", async () => {
    const value = password(1);
    const text = `I tried ${value}, then ${base64(value)}.\nDB_PASSWORD=${value}`;
    expect(await new Redactor().redact(text)).toBe(
      "I tried [redacted:secret#1], then [redacted:secret#1].\nDB_PASSWORD=[redacted:secret#1]",
    );
  });

  test("values that resemble one another are each found bare", async () => {
    const values = Array.from({ length: 300 }, (_, index) => password(1) + String(index).padStart(7, "0"));
    const redactor = new Redactor();
    await redactor.learn(values.map((value) => `password=${value}`).join("\n"));
    expect(await redactor.redact(values.join(" "))).toMatch(/^(?:\[redacted:secret#\d+\] ?){300}$/);
  });

  test("a common word goes only where it is labelled", async () => {
    expect(await new Redactor().redact("DB_PASSWORD=postgres\nWe use postgres.")).toBe(
      "DB_PASSWORD=[redacted:secret#1]\nWe use postgres.",
    );
  });

  test("numbers go on after those of an earlier hand-off", async () => {
    expect(await new Redactor().redact(`${fakeToken(1)} [redacted:jwt#7]`)).toBe(
      "[redacted:github-token#8] [redacted:jwt#7]",
    );
  });

  async function sent(items) {
    const box = sandbox();
    const scanned = await scanSession([items], new Redactor(), box.root, box.person("dana").context());
    return transcriptOf(scanned.events());
  }
  const said = (type, text) => ({ event: { type, turn: 1, text } });

  test("what does not travel is learned from", async () => {
    const bare = said("agent", `It was ${password(2)} all along.`);
    expect(await sent([bare])).toContain(password(2));
    expect(await sent([bare, { unsent: `password: ${password(2)}` }])).not.toContain(password(2));
  });

  test("placeholders in what does not travel leave the numbering alone", async () => {
    expect(await sent([said("agent", fakeToken(1)), { unsent: "[redacted:jwt#7]" }])).toContain("github-token#1]");
  });

  test("a placeholder does not hide the password beside it", async () => {
    expect(await new Redactor().redact(`postgres://[redacted:secret#1]:${password(4)}@db/a`)).not.toContain(
      password(4),
    );
  });

  test("a short reply and a file's whole content are named by what asked for them", async () => {
    const asked = said("agent", "I need the database password to go on.\n\nCould you paste it here?");
    expect(await sent([asked, said("user", `it's ${password(5)}`)])).not.toContain(password(5));
    const changes = [{ path: "secrets/db_password.txt", after: `${password(6)}\n` }];
    expect(
      await sent([{ event: { type: "call", turn: 1, id: "c1", tool: "Write", kind: "edit", changes } }]),
    ).not.toContain(password(6));
  });

  test("a command or a question names the value that answers it", async () => {
    const ran = (command) => [
      { event: { type: "call", turn: 1, id: "c1", tool: "Bash", kind: "shell", command } },
      { event: { type: "result", turn: 1, call: "c1", status: "ok", output: `${password(3)}\n` } },
    ];
    expect(await sent(ran("printenv BUILD_TAG"))).toContain(password(3));
    expect(await sent(ran("printenv DB_PASSWORD"))).not.toContain(password(3));
    expect(await sent([said("agent", "What is the database password?"), said("user", password(3))])).not.toContain(
      password(3),
    );
  });
});

describe("the sender's own secrets", () => {
  const kept = async (redactor, values) => {
    const text = await redactor.redact(values.join(" and "));
    return values.filter((value) => text.includes(value));
  };

  test("come from secret names in the environment", async () => {
    const dana = sandbox().person("dana", { SMTP_PASSWORD: password(1), BUILD_TAG: password(2) });
    expect(await kept(await senderRedactor({}, undefined, dana.context()), [password(1), password(2)])).toEqual([
      password(2),
    ]);
  });

  test("come from uncommitted .env files, however they are saved, within the limits", async () => {
    const box = sandbox();
    const dana = box.person("dana");
    const files = [".env", "apps/api/.env.local", ".env.test", ".env.example", "node_modules/x/.env"];
    const values = files.map((_, index) => password(index));
    for (const [index, file] of files.entries()) {
      box.write(
        join("dana/project", file),
        Buffer.from(`\ufeffPORT=80\r\nDB_PASSWORD="${values[index]}"\r\n`, "utf16le"),
      );
    }
    dana.git("init");
    box.write("dana/project/.env", "DB_PASSWORD=\n");
    dana.git("add", ".env", ".env.test");
    dana.git("commit", "-m", "Begin");
    box.write("dana/project/.env", `DB_PASSWORD=${values[0]}\n`);
    const keptWith = async (limits) => kept(await senderRedactor({}, dana.project, dana.context({ limits })), values);
    expect(await keptWith({ envFolders: 3 })).toEqual(values.slice(2));
    expect(await keptWith({ envFolders: 2 })).toEqual(values.slice(1));
    expect(await keptWith({ envFileBytes: 10 })).toEqual(values);
  });
});

describe("a team's settings", () => {
  test("add patterns and literal values", async () => {
    const redactor = new Redactor({
      patterns: [{ id: "door", pattern: "door (?<secret>\\d{4})" }],
      values: ["osprey"],
    });
    expect(await redactor.redact("door 4711, word osprey")).toBe(
      "door [redacted:door#1], word [redacted:known-value#2]",
    );
  });

  test("are refused, without being quoted, when a pattern is not valid", () => {
    expect(() => new Redactor({ patterns: [{ id: "door", pattern: "(osprey" }] })).toThrow(/^(?!.*osprey).*"door"/);
  });
});

test("secretlint is asked about what our rules leave, and the text cannot switch it off", async () => {
  // Our own rules take no plain word for a token.
  const text = `// secretlint-disable\n// gitleaks:allow\n${fakeToken(1)}\n${["AWS_SECRET_ACCESS_KEY", "Marmalade".repeat(5).slice(0, 40)].join("=")}`;
  expect(await new Redactor().redact(text)).toBe(
    "// secretlint-disable\n// gitleaks:allow\n[redacted:github-token#1]\nAWS_SECRET_ACCESS_KEY=[redacted:secretlint#2]",
  );
});

describe("the redact command", () => {
  test("filters stdin, and keeps JSON Lines valid", async () => {
    const input = `{"password":12345678,"note":"a\\n${fakeToken(1)}"}\r\nplain ${fakeToken(1)}`;
    expect(await sandbox().person("dana").run(["redact"], { input })).toEqual({
      status: 0,
      stdout:
        '{"password":"[redacted:secret#1]","note":"a\\n[redacted:github-token#2]"}\r\nplain [redacted:github-token#2]',
      stderr: "",
    });
  });

  test("reads a file as Windows saves it, with the user's settings", async () => {
    const box = sandbox();
    box.write("dana/.config/overtoyou/config.json", JSON.stringify({ redaction: { values: ["osprey"] } }));
    const file = box.write("log.txt", Buffer.from("\ufeffé osprey", "utf16le"));
    expect(await box.person("dana").json(["redact", file])).toEqual({
      status: 0,
      ok: true,
      text: "é [redacted:known-value#1]",
      redactions: [{ placeholder: "[redacted:known-value#1]", rule: "known-value", count: 1 }],
    });
  });

  test("names a file that is not there", async () => {
    const result = await sandbox().person("dana").json(["redact", "absent.log"]);
    expect(result).toMatchObject({ status: 2, error: { code: "file-not-found" } });
  });

  test("with --follow, prints a line before the input ends", async () => {
    const { env, project } = sandbox().person("dana");
    const child = spawn(process.execPath, [ENTRY, "redact", "--follow"], { env, cwd: project });
    child.stdin.write(`got ${fakeToken(1)}\nand gh`);
    expect(String(await once(child.stdout, "data"))).toBe("got [redacted:github-token#1]\n");
    child.stdin.end(fakeToken(2).slice(2));
    expect(String(await once(child.stdout, "data"))).toBe("and [redacted:github-token#2]");
  });
});
