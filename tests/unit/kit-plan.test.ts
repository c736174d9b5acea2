import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fakeToken } from "../support/credentials.ts";
import { MARKETPLACE, PLAN, SERVICE, setUp } from "../support/kit-factory.ts";
import { snapshot } from "../support/package.ts";

describe("kit plan", () => {
  test("writes the Plan and nothing else, naming the store from its sync client's root", async () => {
    const { box, plan, read } = setUp();
    const before = snapshot(box.root);
    const { plan: made, notices } = await plan({ name: "Acme", group: "Sales" });
    expect(made.store).toEqual({ kind: "folder", root: "dropbox", path: "Team/Hand-offs" });
    expect(notices).toEqual([]);
    expect(Object.keys(snapshot(box.root)).filter((file) => !(file in before))).toEqual([join("repo", PLAN)]);
    expect(read(PLAN)).not.toContain(box.root);
  });

  test("names any other folder from the home, and only one outside it absolutely", async () => {
    const { box, plan } = setUp();
    expect((await plan({ store: "~/Shared/in" })).plan.store).toMatchObject({ root: "home", path: "Shared/in" });
    const { plan: made, notices } = await plan({ store: box.store });
    expect(made.store).toMatchObject({ root: "share", path: box.store });
    expect(notices).toEqual([expect.stringContaining("for everyone")]);
  });

  test("takes its defaults from the marketplace, and from a Kit whose Plan is gone", async () => {
    const { repository, plan, emit, write, read } = setUp();
    write(
      MARKETPLACE,
      '{ "name": "m", "owner": { "name": "Sales" }, "plugins": [{ "name": "a", "source": "./tools/a" }] }',
    );
    expect((await plan({ hooks: false })).plan).toMatchObject({ group: "Sales", folder: "tools/acme" });
    const page = read(PLAN);
    await emit();
    rmSync(join(repository, PLAN));
    await plan({ name: undefined, store: undefined });
    expect(read(PLAN)).toBe(page);
  });

  test.each([
    [{ store: "s3" }, /s3 is not a kind of store/],
    [{ store: "MinIO://bucket" }, /minio is not a kind of store/],
    [{ ...SERVICE, store: "https://b.s3.eu-west-1.amazonaws.com" }, /s3 is not a kind of store/],
    [{ ...SERVICE, store: "http://handoffs.example.test" }, /HTTPS/i],
    [{ ...SERVICE, route: undefined }, /needs --route/],
    [{ ...SERVICE, route: "both" }, /must be one of: org, kit/],
    [{ ...SERVICE, registeredName: "a`id`" }, /registeredName can hold only/],
    [{ ...SERVICE, serviceDir: "../../repo/service" }, /inside the plugin repository/],
    [{ store: "../../repo/hand-offs" }, /inside the plugin repository/],
    [{ store: "~" }, /holds your whole home folder/],
    [{ store: "../../package/dist/overtoyou.mjs" }, /is a file/],
    [{ ...SERVICE, route: "org", clientId: "terminal" }, /clientId is for the kit route only/],
    [{ route: "org" }, /describe a service/],
    [{ name: "../up" }, /name takes up to 50/],
    [{ group: `ask ${fakeToken("group")}` }, /holds a credential/],
  ])("refuses %j", async (answers, message) => {
    const { plan, expectRefusal } = setUp();
    await expectRefusal(() => plan(answers), message);
  });
});
