// The secret-recall suite: each corpus goes through a real hand-off and pick-up. SEED=N draws other values.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSecretlint } from "../../src/engine/redact/secretlint.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { leaks } from "../support/random.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";
import { plantedCases } from "./corpus.ts";
import { harmlessTexts } from "./harmless.ts";
import { lookAlikes, otherPlaces } from "./places.ts";

const SEED = Number(process.env.SEED ?? 1);
const TYPED = /^(?:prose|sentence-end|prose-password)$/;
const COMMAND =
  /^(?:shell-|cli-flag|docker-[el]|curl-|mysql-p|password-|sshpass|redis-cli|openssl-|base64-\d|key-heredoc)/;
/** A line on either side shows whether more than the credential went. */
const NEIGHBOURS = ["It begins here.", "And it ends here."];

function sessionOf(items) {
  const session = new ClaudeSession("/srv/recall/project");
  items.forEach(({ context = "", text }, index) => {
    const framed = NEIGHBOURS.join(`\n${text}\n`);
    session.user(`Now item number ${index}.`);
    if (context === "tool-arguments") session.tool("mcp__deploy__configure", JSON.parse(text), NEIGHBOURS.join("\n"));
    else if (TYPED.test(context)) session.user(framed);
    else if (COMMAND.test(context)) session.shell(framed, "ok");
    else session.shell("./show.sh", framed);
  });
  return session;
}

const stringsOf = (value) =>
  typeof value === "string"
    ? [value]
    : Object.entries(value ?? {})
        .flat()
        .flatMap(stringsOf);

/** What the receiver reads of each item, and all else that reached them or the store. */
async function received(items) {
  const box = sandbox();
  const file = sessionOf(items).save(join(box.root, "session.jsonl"));
  const sent = await box.person("dana").json(["hand-off", "--session", file]);
  expect(sent).toMatchObject({ ok: true });
  const { path } = await box.person("lee").json(["pick-up", sent.handle]);
  const texts = items.map(() => "");
  let index = 0;
  for (const line of readFileSync(join(path, "transcript.jsonl"), "utf8").trimEnd().split("\n")) {
    index = Number(/Now item number (\d+)\./.exec(line)?.[1] ?? index);
    texts[index] += stringsOf(JSON.parse(line)).join("\0");
  }
  const others = [...filesUnder(path), ...filesUnder(sent.path)].filter(
    (each) => !/transcript\.jsonl$|\.gz$/.test(each),
  );
  return { texts, elsewhere: others.map((each) => readFileSync(each, "utf8")).join("\n") };
}

/** The text without what secretlint's recommended rules point at. */
async function afterSecretlint(lint, text) {
  const characters = text.split("");
  for (const { start, end } of await lint(text)) characters.fill("\0", start, end);
  return characters.join("");
}

const percent = (group, side) => (100 * group.filter((item) => item[side]).length) / group.length;

async function measure(planted, harmless) {
  const { texts, elsewhere } = await received([...planted, ...harmless]);
  const lint = await loadSecretlint();
  const results = [];
  for (const [index, { secrets, text, ...item }] of planted.entries()) {
    const left = await afterSecretlint(lint, text);
    results.push({
      ...item,
      ours: !secrets.some((secret) => leaks(texts[index], secret) || elsewhere.includes(secret)),
      secretlint: !secrets.some((secret) => leaks(left, secret)),
      keptNeighbours: NEIGHBOURS.every((line) => texts[index].includes(line)),
    });
  }
  const damaged = harmless.filter(({ text }, index) => !texts[planted.length + index].includes(text));

  const families = [...new Set(results.map(({ family }) => family))];
  const groups = families.map((name) => [name, results.filter(({ family }) => family === name)]);
  const row = (name, ...cells) => name.padEnd(20) + cells.map((cell) => String(cell).padStart(12)).join("");
  const rows = [...groups, ...(groups.length > 1 ? [["all", results]] : [])].map(([name, group]) =>
    row(name, group.length, ...["ours", "secretlint"].map((side) => `${percent(group, side).toFixed(2)}%`)),
  );
  const closing = `harmless texts damaged: ${damaged.length} of ${harmless.length}`;
  process.stdout.write(`\n${[row(`seed ${SEED}`, "cases", "overtoyou", "secretlint"), ...rows, closing].join("\n")}\n`);

  const missed = results.filter(({ ours }) => !ours).map(({ kind, context }) => `${kind} in ${context}`);
  expect(results.filter(({ keptNeighbours }) => !keptNeighbours)).toEqual([]);
  return {
    recall: percent(results, "ours"),
    missed: missed.slice(0, 40).join("\n"),
    damaged: damaged.map(({ text }) => text),
  };
}

test("at least 99.5% of the corpus is gone, and at most one harmless text is damaged", async () => {
  const { recall, missed, damaged } = await measure(plantedCases(SEED), harmlessTexts(SEED));
  expect(recall, missed).toBeGreaterThanOrEqual(99.5);
  expect(damaged.length, damaged.join("\n")).toBeLessThanOrEqual(1);
});

test("at least 95% is gone from other places, and at most 2% of their look-alikes are damaged", async () => {
  const harmless = lookAlikes(SEED);
  const { recall, missed, damaged } = await measure(otherPlaces(SEED), harmless);
  expect(recall, missed).toBeGreaterThanOrEqual(95);
  expect(damaged.length, damaged.join("\n")).toBeLessThanOrEqual(0.02 * harmless.length);
});
