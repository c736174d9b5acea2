import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { makeHandle } from "../src/engine/store/handle.ts";
import { ClaudeSession } from "../tests/support/claude-session.ts";
import { seededText } from "../tests/support/credentials.ts";
import { sandbox } from "../tests/support/sandbox.ts";
import { addStep, secretlint, sourceFiles } from "./inputs.ts";
import { measure, overtoyou } from "./measure.ts";

test("start-up", () => {
  const ada = sandbox().person("ada");
  for (const flag of ["--help", "--version"]) measure(ada, { name: `\`${flag}\``, command: overtoyou(flag) });
});

test("scan", () => {
  const box = sandbox();
  const ada = box.person("ada");
  const files = sourceFiles();
  for (let index = 0; index < 2000; index++) {
    const file = files[Math.floor((index * files.length) / 2000)];
    cpSync(file, join(ada.project, `part-${index % 50}`, `${index}.${file.split(".").at(-1)}`));
  }
  const scan = { name: "`scan`, 2,000 files", command: overtoyou("scan", "."), exits: [0, 3] };
  measure(ada, scan, secretlint(box, "**/*"), 11);
});

test("list", async () => {
  const box = sandbox();
  const ada = box.person("ada");
  new ClaudeSession(ada.project).user("Begin.").install(ada.home);
  const { path } = await ada.json(["hand-off"]);
  const marker = JSON.parse(readFileSync(join(path, "publication.json"), "utf8"));
  for (let index = 1; index < 10_000; index++) {
    const [title, id] = [`Task ${index}`, Buffer.from(seededText(index, 32)).toString("hex")];
    const folder = `store/${makeHandle(title, id)}`;
    box.write(`${folder}/bundle.tar.gz`, Buffer.alloc(marker.size));
    box.write(`${folder}/start-here.html`, "");
    box.write(`${folder}/publication.json`, JSON.stringify({ ...marker, id, title }));
  }
  measure(ada, { name: "`list`, 10,000 publications", command: overtoyou("list") });
});

test("sessions", () => {
  const ada = sandbox().person("ada");
  for (let index = 0; index < 2000; index++) {
    const id = `${String(index).padStart(8, "0")}-0000-4000-8000-000000000001`;
    const session = new ClaudeSession(`/home/ada/project-${index % 40}`, id).user(`Look into ticket ${index}.`);
    for (let step = 0; step < 5; step++) addStep(session, index + step);
    session.install(ada.home);
  }
  measure(ada, { name: "`sessions`, 2,000 sessions", command: overtoyou("sessions") });
});
