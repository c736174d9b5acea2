import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readKit } from "../../src/cli/kit/description.ts";
import { readLabel } from "../../src/cli/kit/label.ts";
import { MARKETPLACE, PLAN, SERVICE, setUp } from "../support/kit-factory.ts";
import { snapshot } from "../support/package.ts";
import { textUnder } from "../support/sandbox.ts";

describe("kit emit", () => {
  test("writes the Kit, its row and its notes, and keeps what else is there", async () => {
    const { box, context, repository, store, plan, emit, write, read } = setUp();
    const theirs = '{\r\n\t"name": "m",\r\n\t"plugins": [\r\n\t\t{"name":"a",   "source":"./plugins/a"}';
    write(MARKETPLACE, `${theirs}\r\n\t]\r\n}`);
    write("CLAUDE.md", "\ufeff# Ours\r\nKeep this.");
    await plan();
    const { folder } = await emit();

    expect(read(MARKETPLACE).startsWith(theirs)).toBe(true);
    expect(JSON.parse(read(MARKETPLACE)).plugins[1]).toMatchObject({ name: "acme", source: "./plugins/acme" });
    expect(read("CLAUDE.md")).toMatch(/^\ufeff# Ours\r\nKeep this\.\r\n\r\n<!-- overtoyou kit acme: begin -->\r\n/);
    expect((await readKit(folder)).store.id).toBe(await readLabel(store, context));
    expect(textUnder(repository)).not.toContain(box.root);
    expect(Object.keys(snapshot(join(folder, "engine")))).toEqual(["chunk-1.mjs", "overtoyou.mjs"]);
    expect(read("plugins/acme/README.md")).not.toMatch(/ --\w|digest|artifact|bundle|handle|\bstore\b|\bkit\b/i);
    expect((await emit()).changes).toEqual([]);
  });

  test("updates a Kit under a new version, dropping only its own files", async () => {
    const { box, repository, plan, emit, write, read } = setUp();
    await plan();
    await emit();
    write("plugins/acme/skills/ours/SKILL.md", "the Operator's own");
    rmSync(join(box.root, "package/dist/chunk-1.mjs"));
    await plan({ hooks: false });

    expect((await emit()).version).toBe("1.0.1");
    expect(read("plugins/acme/skills/ours/SKILL.md")).toBe("the Operator's own");
    for (const gone of ["hooks", "engine/chunk-1.mjs"])
      expect(existsSync(join(repository, "plugins/acme", gone))).toBe(false);
    expect((await emit()).changes).toEqual([]);
  });

  test("two Kits share a repository, each between its own markers", async () => {
    const { plan, emit, read, edit, expectRefusal } = setUp();
    await plan();
    await plan({ name: "acme-two", ...SERVICE });
    await expectRefusal(emit, /several Plans/);
    await emit({ name: "acme" });
    await emit({ name: "acme-two" });
    const second = read("CLAUDE.md").split("acme: end -->")[1];
    edit(PLAN, "the team", "Sales");
    await emit({ name: "acme" });
    expect(read("CLAUDE.md").split("acme: end -->")).toEqual([expect.stringContaining("Sales"), second]);
  });

  test.each(["org", "kit"])(
    "a service Kit on the %s route knows one store, and not where it is deployed",
    async (route) => {
      const { plan, emit, read } = setUp();
      await plan({ ...SERVICE, route });
      const { folder } = await emit();
      const declaration = {
        mcpServers: { "Acme Hand-offs": { type: "http", url: "https://handoffs.example.test/mcp" } },
      };
      expect(existsSync(join(folder, ".mcp.json")) && JSON.parse(read("plugins/acme/.mcp.json"))).toEqual(
        route === "kit" && declaration,
      );
      expect(read("CLAUDE.md")).toContain("~/deploy");
      expect(textUnder(folder)).not.toContain("~/deploy");
      expect(textUnder(join(folder, "skills")) + read("plugins/acme/README.md")).not.toMatch(
        /shared folder|still arriving/,
      );
    },
  );

  test("a Plan as people save it gives the same Kit", async () => {
    const { plan, emit, read, write } = setUp();
    await plan();
    await emit();
    const page = read(PLAN);
    const retyped = page.replace("dropbox", "Dropbox").replace("kind: folder", "kind: Folder").replace("true", "Yes");
    for (const variant of [
      `\ufeff${page.replaceAll("\n", "\r\n")}`,
      Buffer.from(`\ufeff${page}`, "utf16le"),
      `\n${retyped.replace("Team/Hand-offs", "Team\\Hand-offs\\").replaceAll("\n", "  \n\n")}`,
    ]) {
      write(PLAN, variant);
      expect((await emit()).changes).toEqual([]);
    }
  });

  test.each([
    "no",
    'a: "b" #c',
    "x\n---\nhooks: false",
    "<!-- overtoyou kit acme: end -->",
    "!`id` $ARGUMENTS $& @~/.ssh",
  ])("the group %j stays text", async (group) => {
    const { plan, emit, read } = setUp();
    await plan({ group: "plain" });
    const skills = snapshot(join((await emit()).folder, "skills"));
    await plan({ group });
    const { folder } = await emit();
    expect(await readKit(folder)).toMatchObject({ group: group.replaceAll("\n", " "), hooks: true });
    expect(snapshot(join(folder, "skills"))).toEqual(skills);
    expect(read("plugins/acme/README.md")).not.toMatch(/[^\\]<!--/);
    expect((await emit()).changes).toEqual([]);
  });

  test.each([
    ["the team", "{{TEAM}}", /placeholder that was never filled in/],
    ["kind: folder", "kind: minio", /minio is not a kind of store/],
    ["kind: folder", "kind: folder\n  url: https://a.example.test", /store.url does not belong here/],
    ["plugins/acme", "../outside", /folder must be a folder within/],
    ["plugins/acme", ".git/hooks", /folder must be a folder within/],
    ["Team/Hand-offs", "../up", /must lie within its root/],
    ["name: acme", "name: other", /Plan of a Kit called other/],
    ["hooks: true", "hooks: [", /not valid YAML/],
    ["format: 1", "format: 2", /newer overtoyou/],
    ["root: dropbox", "root: onedrive", /not on this machine/],
  ])("refuses a Plan with %s changed to %j", async (from, to, message) => {
    const { plan, emit, edit, expectRefusal } = setUp();
    await plan();
    edit(PLAN, from, to);
    await expectRefusal(emit, message);
  });

  test.each([
    ["package/templates/kit/README.md.tmpl", "For {{audience}}", /Nothing fills the placeholder {{audience}}/],
    ["repo/plugins/acme/notes.txt", "theirs", /not empty and has no kit.json/],
    [`repo/${MARKETPLACE}`, "{ broken", /not valid JSON/],
    [
      `repo/${MARKETPLACE}`,
      '{ "plugins": [{ "name": "acme", "source": { "source": "github" } }] }',
      /already has a plugin/,
    ],
    ["repo/CLAUDE.md", "<!-- overtoyou kit acme: begin -->\nTheirs", /should have one/],
  ])("writes nothing when %s holds %j", async (path, content, message) => {
    const { box, plan, emit, expectRefusal } = setUp();
    await plan();
    box.write(path, content);
    await expectRefusal(emit, message);
  });

  test
    .runIf(process.platform !== "win32")
    .each(["CLAUDE.md", ".claude-plugin", "plugins", "plugins/acme/skills", PLAN])(
    "writes nothing through a link at %s",
    async (path) => {
      const { box, repository, plan, emit } = setUp();
      await plan();
      await emit();
      renameSync(join(repository, path), join(box.folder("outside"), "target"));
      symlinkSync(join(box.root, "outside/target"), join(repository, path));
      const before = snapshot(join(box.root, "outside"));
      await expect(plan({ group: "Sales" }).then(() => emit())).rejects.toThrow(/is a link/);
      expect(snapshot(join(box.root, "outside"))).toEqual(before);
    },
  );

  test("declares a registered client with the return address that the Operator was told", async () => {
    const { plan, emit, read } = setUp();
    await plan({ ...SERVICE, clientId: "terminal" });
    const { notices } = await plan({ store: undefined });
    await emit();
    const { oauth } = JSON.parse(read("plugins/acme/.mcp.json")).mcpServers[SERVICE.registeredName];
    expect(oauth.clientId).toBe("terminal");
    expect(notices).toEqual([expect.stringContaining(`http://localhost:${oauth.callbackPort}/callback`)]);
  });

  test.runIf(process.platform !== "win32")("notes that are a link to AGENTS.md stay one", async () => {
    const { repository, plan, emit, write, read } = setUp();
    symlinkSync(write("AGENTS.md", "# Ours\n"), join(repository, "CLAUDE.md"));
    await plan();
    expect((await emit()).changes.map(({ path }) => path)).toContain(join(repository, "AGENTS.md"));
    expect(read("CLAUDE.md")).toBe(read("AGENTS.md"));
    expect(read("AGENTS.md")).toContain("# Ours\n\n<!-- overtoyou kit acme: begin -->");
  });

  test("makes a new folder however deep, but not on a share that may be unmounted", async () => {
    const { box, olga, plan, emit, expectRefusal } = setUp();
    expect((await plan({ store: join(box.root, "mount/in") })).notices[1]).toMatch(/Make and share it/);
    await expectRefusal(emit, /is not on this machine/);
    expect((await plan({ store: "~/Dropbox/New/Deep" })).notices[0]).toMatch(/Emit will make it/);
    await emit();
    expect(existsSync(join(olga.home, "Dropbox/New/Deep/overtoyou-store.json"))).toBe(true);
  });

  test("keeps the store's id where the store is away, restores a lost label, and refuses another store's", async () => {
    const { box, store, plan, emit, expectRefusal } = setUp();
    await plan();
    await emit();
    const label = join(store, "overtoyou-store.json");
    const text = readFileSync(label, "utf8");
    rmSync(store, { recursive: true });
    expect((await emit()).changes).toEqual([]);

    box.folder("olga/Dropbox/Team/Hand-offs");
    expect((await emit()).changes.map(({ path }) => path)).toEqual([label]);
    expect(readFileSync(label, "utf8")).toBe(text);

    writeFileSync(label, text.replace(/[0-9a-f]{32}/, "0".repeat(32)));
    await expectRefusal(emit, /not the store that this Kit was made for/);
    expect((await emit({ store })).version).toBe("1.0.1");
  });
});
