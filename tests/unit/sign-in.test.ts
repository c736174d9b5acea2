import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { expect, test } from "vitest";
import { forgetSignIn, saveSignIn, signInFile } from "../../src/engine/store/service-client/tokens.ts";
import { sandbox } from "../support/sandbox.ts";

const service = new URL("https://store.example.test/");
const signIn = (accessToken) => ({
  service: service.href,
  audience: service.href,
  issuer: "https://id.example.test/",
  clientId: "overtoyou",
  accessToken,
});

test("a sign-in that is being renewed is forgotten once that is done, so that it does not come back", async () => {
  const context = sandbox().person("ada").context();
  const file = signInFile(service, context);
  await saveSignIn(signIn("old"), context);
  const endRenewal = await lock(file, { realpath: false });
  const forgotten = forgetSignIn(service, context);
  await sleep(50);
  await saveSignIn(signIn("renewed"), context);
  await endRenewal();
  expect(await forgotten).toMatchObject({ accessToken: "renewed" });
  expect(existsSync(file)).toBe(false);
});

test("there is nothing to forget before the first sign-in", async () => {
  expect(await forgetSignIn(service, sandbox().person("ada").context())).toBeUndefined();
});
