import { appendFileSync, cpSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { chooseSession } from "../../src/engine/hosts/choose.ts";
import { projectSlug } from "../../src/engine/hosts/claude/storage.ts";
import { sessions } from "../../src/engine/operations/sessions.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { fakeToken } from "../support/credentials.ts";
import { sandbox } from "../support/sandbox.ts";

describe("choosing the session", () => {
  const DAY = 86_400;
  function machine() {
    const ada = sandbox().person("ada");
    const add = (id, daysOld = 0, cwd = ada.project) => {
      const file = new ClaudeSession(cwd, id).user(`Work on ${id} with ${fakeToken(id)}`).install(ada.home);
      utimesSync(file, 0, Date.now() / 1000 - daysOld * DAY);
      return file;
    };
    const choose = async (session, env) =>
      (await chooseSession({ session }, ada.context({ env: { ...ada.env, ...env } }))).id;
    return { ada, add, choose };
  }

  test("is the named one, else the one that we run in, else the project's only recent one", async () => {
    const { add, choose } = machine();
    add("older-one", 3);
    add("recent-one");
    add("elsewhere", 0, "/srv/other");
    expect(await choose("'OLDER-ONE'", { CLAUDE_CODE_SESSION_ID: "elsewhere" })).toBe("older-one");
    expect(await choose(undefined, { CLAUDE_CODE_SESSION_ID: "elsewhere" })).toBe("elsewhere");
    expect(await choose()).toBe("recent-one");
  });

  test("is never a guess", async () => {
    const { add, choose } = machine();
    add("first-one");
    await expect(choose("unknown")).rejects.toMatchObject({ code: "session-not-found" });
    await expect(choose(undefined, { CLAUDE_CODE_SESSION_ID: "unknown" })).rejects.toMatchObject({
      code: "session-ambiguous",
    });
    add("second-one");
    const doubt = await choose().catch((failure) => failure);
    expect(doubt.message).toMatch(/second-one.*first-one|first-one.*second-one/s);
    expect(doubt.message).not.toContain(fakeToken("first-one"));
  });

  test("one id under two project folders is the newer file, and a fork is filed as itself", async () => {
    const { ada, add } = machine();
    add("moved", 2, "/srv/old-name");
    const newer = add("moved");
    cpSync(newer, join(dirname(newer), "fork.jsonl"));
    appendFileSync(newer, '{"type":"custom-title","customTitle":"Renamed"}\n');
    const found = await sessions({}, ada.context());
    expect(found.map(({ id }) => id).sort()).toEqual(["fork", "moved"]);
    expect(found.find(({ id }) => id === "moved")).toMatchObject({ file: newer, title: "Renamed" });
  });

  test("Cowork's sessions are found, and its audit log is not opened", async () => {
    const { ada, choose } = machine();
    const local = join(ada.home, ".config", "Claude", "local-agent-mode-sessions", "account", "team", "local_1");
    new ClaudeSession("/sessions/calm-owl", "cowork-one").user("Draft the memo.").install(local);
    const audit = new ClaudeSession("/sessions/calm-owl").user("Draft the memo.").save(join(local, "audit.jsonl"));
    expect(await choose("cowork-one")).toBe("cowork-one");
    await expect(choose(audit)).rejects.toMatchObject({ code: "usage" });
  });

  test("a long path's slug is cut and ends in a hash", () => {
    expect(projectSlug("/home/ada/work/café_灯 app.1")).toBe("-home-ada-work-caf----app-1");
    expect(projectSlug(`/${"a".repeat(300)}`)).toMatch(/^-a{199}-[0-9a-z]+$/);
  });
});
