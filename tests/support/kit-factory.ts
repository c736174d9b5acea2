import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makePlan } from "../../src/cli/kit/draft.ts";
import { prepareEmit } from "../../src/cli/kit/emit.ts";
import { smallPackage, snapshot } from "./package.ts";
import { sandbox } from "./sandbox.ts";

export const SERVICE = {
  store: "https://handoffs.example.test",
  registeredName: "Acme Hand-offs",
  route: "kit",
  serviceDir: "~/deploy",
};
export const PLAN = "continuity-plan.acme.md";
export const MARKETPLACE = ".claude-plugin/marketplace.json";

export function setUp() {
  const box = sandbox();
  const olga = box.person("olga");
  const context = olga.context();
  const repository = box.folder("repo");
  const source = smallPackage(box);
  const store = box.folder("olga", "Dropbox", "Team", "Hand-offs");
  const read = (path) => readFileSync(join(repository, path), "utf8");
  const write = (path, content) => box.write(`repo/${path}`, content);
  const plan = (answers) => makePlan({ repository, source, answers: { name: "acme", store, ...answers } }, context);
  async function emit(options) {
    const emission = await prepareEmit({ repository, source, ...options }, context);
    await emission.apply();
    return emission;
  }
  async function expectRefusal(work, message) {
    const before = snapshot(box.root);
    await expect(work()).rejects.toThrow(message);
    expect(snapshot(box.root)).toEqual(before);
  }
  const edit = (path, from, to) =>
    write(
      path,
      read(path).replace(from, () => to),
    );
  return { box, olga, context, repository, store, read, write, edit, plan, emit, expectRefusal };
}
