// What the store service does with no provider and no bucket. tests/service has the rest.
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { serviceUrl } from "../../src/engine/store/service-client/address.ts";
import { readerNames } from "../../src/engine/store/service-client/protocol.ts";
import { readSignIn } from "../../src/engine/store/service-client/tokens.ts";
import { Package } from "../../src/engine/wiring/template.ts";
import { writeDeployment } from "../../src/service/deployment.ts";
import { rateLimit } from "../../src/service/rate-limit.ts";
import { serviceSettings } from "../../src/service/settings.ts";
import { VENDORS } from "../../src/service/vendors.ts";
import { outcomeOf } from "../support/bundles.ts";
import { fixture, REPOSITORY, sandbox } from "../support/sandbox.ts";

const URL_OF_SERVICE = "https://hand-offs.example.test/mcp";

describe("settings", () => {
  const least = {
    OVERTOYOU_ISSUER: "https://id.example.test",
    OVERTOYOU_BUCKET_URL: "https://storage.example.test/hand-offs",
    OVERTOYOU_BUCKET_KEY_ID: "id",
    OVERTOYOU_BUCKET_SECRET: "any",
  };

  test("it listens on loopback, and is its own audience", () => {
    const { listen, identity } = serviceSettings(least);
    expect([listen.host, identity.audience]).toEqual(["127.0.0.1", "http://127.0.0.1:8787/mcp"]);
  });

  test.for([
    [{ OVERTOYOU_ISSUER: " " }, "OVERTOYOU_ISSUER is not set"],
    [{ OVERTOYOU_ISSUER: "http://id.example.test" }, "OVERTOYOU_ISSUER must be an https://"],
    [{ OVERTOYOU_HOST: "0.0.0.0" }, "OVERTOYOU_SERVICE_URL is not set"],
    [{ OVERTOYOU_PORT: "http" }, "OVERTOYOU_PORT must be a whole number"],
    [{ OVERTOYOU_SERVICE_URL: URL_OF_SERVICE, OVERTOYOU_BUCKET_URL: "http://127.0.0.1/b" }, "BUCKET_PUBLIC_URL must"],
  ])("%j is refused", ([change, message]) => {
    expect(() => serviceSettings({ ...least, ...change })).toThrow(message);
  });
});

describe("the deployment folder", () => {
  const source = Object.assign(new Package(REPOSITORY, ""), { copy: async () => new Map([["overtoyou.mjs", "new"]]) });
  const write = (folder, change) =>
    writeDeployment({ folder, vendor: "aws", url: URL_OF_SERVICE, name: "Acme", bucket: "acme", ...change }, source);
  const read = (...path) => readFileSync(join(...path), "utf8");

  test.for(Object.keys(VENDORS))("for %s has a policy for that bucket alone", async (vendor) => {
    const folder = sandbox().folder("service");
    expect((await write(folder, { vendor })).files).toEqual(
      expect.arrayContaining([".dockerignore", ".env.example", ".gitignore", "Dockerfile"]),
    );
    expect(JSON.stringify(JSON.parse(read(folder, "bucket-policy.json")))).toMatch(/[":]acme"/);
    expect(read(folder, "bucket-policy.json")).not.toMatch(/[":]\*/);
  });

  test("is refused inside a plugin repository, by any way in, and over other files", async () => {
    const { root, folder, write: place } = sandbox();
    folder("plugins", ".claude-plugin");
    symlinkSync(join(root, "plugins"), join(root, "link"), "junction");
    place("busy/notes.txt", "mine");
    expect(await outcomeOf(write(join(root, "plugins", "deep", "service")))).toBe("kit-refused");
    expect(await outcomeOf(write(join(root, "link", "deep")))).toBe("kit-refused");
    expect(await outcomeOf(write(join(root, "new", "service"), { repository: folder("new") }))).toBe("kit-refused");
    expect(await outcomeOf(write(join(root, "busy")))).toBe("output-not-empty");
    expect(["plugins/deep", "new/service", "busy/app"].filter((path) => existsSync(join(root, path)))).toEqual([]);
  });

  test("written again, gets the new program and keeps the Operator's edits", async () => {
    const folder = sandbox().folder("service");
    await write(folder);
    for (const file of [".env", "bucket-policy.json", "app/overtoyou.mjs", "app/old.mjs"]) {
      writeFileSync(join(folder, file), "old");
    }
    expect((await write(folder)).kept).toEqual(["bucket-policy.json"]);
    const contents = [".env", "bucket-policy.json", "app/overtoyou.mjs"].map((file) => read(folder, file));
    expect([...contents, existsSync(join(folder, "app/old.mjs"))]).toEqual(["old", "old", "new", false]);
  });
});

test("a service's address has one spelling, and a doubtful one is refused", () => {
  for (const typed of [" HTTPS://Hand-Offs.example.test", "https://hand-offs.example.test:443/mcp/"]) {
    expect(serviceUrl(typed).href).toBe(URL_OF_SERVICE);
  }
  for (const typed of ["http://hand-offs.example.test", `https://${URL_OF_SERVICE}`, `${URL_OF_SERVICE}?key=1`]) {
    expect(() => serviceUrl(typed)).toThrow("is an https:// URL");
  }
});

test("readers are understood as people paste them", () => {
  const pasted = [' "Lee, Bo" <Bo@Example.test>; cy@example.test,', "'mailto:bo@example.test'", "id:Build|7"];
  expect(readerNames(pasted)).toEqual(["bo@example.test", "cy@example.test", "id:Build|7"]);
  for (const wrong of ["", "bo", "bo@"]) expect(() => readerNames([wrong])).toThrow("is not an email address");
  const crowd = Array.from({ length: 101 }, (_, index) => `${index}@example.test`);
  expect(readerNames(crowd.slice(1))).toHaveLength(100);
  expect(() => readerNames(crowd)).toThrow("at most 100");
});

test("a person may make a minute's requests at once, then one at each interval", () => {
  let time = 0;
  const wait = rateLimit(3, () => new Date(time));
  expect(["ana", "ana", "ana", "ana", "ben"].map(wait)).toEqual([0, 0, 0, 20, 0]);
  time = 20_000;
  expect(["ana", "ana"].map(wait)).toEqual([0, 20]);
});

test("a sign-in saved by the first release is found and read", async () => {
  const context = sandbox().person("ana").context();
  cpSync(fixture("golden", "service", "sign-ins"), join(context.configFolder, "sign-ins"), { recursive: true });
  expect(await readSignIn(new URL(URL_OF_SERVICE), context)).toEqual({
    format: 1,
    service: URL_OF_SERVICE,
    audience: URL_OF_SERVICE,
    issuer: "https://id.example.test/",
    clientId: "overtoyou-terminal",
    accessToken: "stands for one",
    refreshToken: "stands for another",
  });
});
