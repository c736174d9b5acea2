import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { FactCollector } from "../../src/engine/digest/facts.ts";
import { readFrontMatter } from "../../src/engine/digest/front-matter.ts";
import { HEADINGS } from "../../src/engine/digest/outline.ts";
import { showDigest } from "../../src/engine/digest/show.ts";
import { shrink } from "../../src/engine/digest/shrink.ts";
import { inert } from "../../src/engine/wording.ts";
import { runs } from "../support/runs.ts";
import { Story } from "../support/story.ts";

const PIECES = [
  ...[
    "\n",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\u2028",
    " ",
    "    ",
    "\t",
    "> ",
    "- ",
    "1. ",
    "#",
    "# ",
    "## Last check",
    "---",
    "===",
    "-",
    "=",
  ],
  ...[
    "`",
    "``",
    "```",
    "~~~",
    "\\",
    "**",
    "|",
    "|-|-|",
    "[",
    "]",
    "(",
    ")",
    "!",
    ":",
    "<",
    "<project>/",
    "\u200e",
    "\x1b[2J",
  ],
  ...[
    "<h2>x</h2>",
    "<!--",
    "<script>",
    "![i](http://127.0.0.1/i)",
    "[d]: /x",
    "sender: me",
    "**Turn 9:** ",
    "Next: ",
    "?",
  ],
  ...["never do that. ", "Some words about the work so far", "日本語。", "😀", "long ".repeat(90)],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: "max" }).map((pieces) => pieces.join(""));
const STEPS = [
  (story, a) => story.user(a),
  (story, a, b) => story.user(a, { via: "answer", author: b }),
  (story, a) => story.say(a),
  (story, a, b) => story.shell(`npm test ${a}`, b, 1),
  (story, a, b) => story.say(b).edit(a, a, b).say(a).shell(`git reset --hard #${b}`),
  (story, a) => story.add("plan", { text: `1. ${a}` }).add("verdict", { approved: true }),
  (story, a, b) => story.add("question", { text: a, options: [b] }),
  (story, a) => story.add("todos", { items: [{ text: a, status: "pending" }] }),
  (story, a, b) =>
    story.add("pick-up", { digest: `## Goal\n**Turn 1:** ${a}\n## What the user said\n- **Turn 2:** ${b}` }),
];
const sessions = fc
  .tuple(fc.array(fc.tuple(fc.constantFrom(...STEPS), text, text), { maxLength: 14 }), text, text)
  .map(([steps, a, b]) => {
    const story = new Story();
    for (const [step, ...texts] of steps) step(story, ...texts);
    const id = "a".repeat(40);
    const changes = [{ path: a, from: b, status: "renamed", uncommitted: true, sent: true }];
    const git = { head: id, branch: a, commits: [{ id, subject: b }], changes };
    return { story, source: { git, note: b, artifacts: [a], session: story.session({ title: b }) } };
  });
const budgets = fc.oneof(fc.nat(600), fc.nat(16_000));

test("the budget is a hard limit, for a Digest as made and as shrunk", async () => {
  const property = fc.property(sessions, budgets, ({ story, source }, budget) => {
    expect(Buffer.byteLength(story.digest({ ...source, budget }))).toBeLessThanOrEqual(budget);
    expect(Buffer.byteLength(shrink(story.digest(source), budget))).toBeLessThanOrEqual(budget);
  });
  await fc.assert(property, runs(150));
});

test("session text makes no heading, tag, image, definition, control character or front matter", async () => {
  const markdown = new MarkdownIt({ html: true });
  const property = fc.property(
    sessions,
    fc.integer({ min: 2500, max: 16_000 }),
    text,
    ({ story, source }, budget, sender) => {
      const made = story.digest({ ...source, budget });
      for (const digest of [made, shrink(made, 2500)].map((each) => showDigest(each, { handle: "h", sender }))) {
        const { fields, body } = readFrontMatter(digest);
        expect(Object.keys(fields).join()).toMatch(/^format,title,host,turns,(branch,)?commit,handle(,sender)?$/);
        const found = {};
        const tokens = markdown.parse(body, found);
        const headings = tokens.flatMap(({ type }, index) =>
          type === "heading_open" ? tokens[index + 1].content : [],
        );
        expect(headings.slice(1)).toEqual(Object.values(HEADINGS).filter((each) => body.includes(`\n## ${each}\n`)));
        const types = tokens.flatMap((token) => [token, ...(token.children ?? [])]).map(({ type }) => type);
        expect(types.filter((type) => /html|image/.test(type))).toEqual([]);
        expect(found.references).toBeUndefined();
      }
      expect(inert(made)).toBe(made);
    },
  );
  await fc.assert(property, runs(300));
});

test("the Digest depends on the events alone: not on asking early, nor on a trip through JSON", async () => {
  const property = fc.property(sessions, ({ story, source }) => {
    const collector = new FactCollector();
    for (const event of story.events) {
      collector.add(event);
      collector.finish();
    }
    const facts = JSON.parse(JSON.stringify(collector.finish()));
    expect(story.digest({ ...source, facts })).toBe(story.digest(source));
  });
  await fc.assert(property, runs(50));
});

test("facts stop growing, however long the session", () => {
  const sizeAfter = (rounds) => {
    const story = new Story();
    for (let round = 0; round < rounds; round++) {
      story.user(`Request ${round}`).read(`f${round}`).edit(`f${round}`, "a", "b").shell(`make t${round}`, "no", 1);
      story.say(`${round} went wrong because of ${round}`).shell("git checkout .").say(`${round} `.repeat(70));
    }
    return JSON.stringify(story.facts()).length;
  };
  expect(sizeAfter(10_000)).toBeLessThan(2 * sizeAfter(2000));
});
