// Opens the pages in Chromium. With SCREENSHOTS set to a folder, it also saves pictures of them there.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { digestPage } from "../../src/engine/digest/page.ts";
import { viewPage } from "../../src/engine/digest/pages/view-page.ts";
import { sampleStory } from "../support/sample-story.ts";
import { sandbox } from "../support/sandbox.ts";
import { Story } from "../support/story.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const box = sandbox(afterAll);
let browser = null;
let files = 0;

beforeAll(async () => {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => BROWSERS.map((name) => join(folder, name)));
  const executablePath = candidates.find(existsSync);
  if (!executablePath) throw new Error(`These tests need one of ${BROWSERS.join(", ")} on the PATH.`);
  browser = await chromium.launch({ executablePath, env: { PATH: process.env.PATH, HOME: box.folder("home") } });
  return () => browser.close();
});

async function viewOf({ story, digest = story.digest(), label = { handle: "h", title: "A session" } }, bytes = 0) {
  let html = "";
  const transcript = { bytes, events: story.events.length };
  for await (const piece of viewPage({ digest, label, events: story.events, transcript })) html += piece;
  return html;
}

async function open(html, options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1180 }, ...options });
  onTestFinished(() => page.close());
  const troubles = [];
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  await page.goto(pathToFileURL(box.write(`page-${files++}.html`, html)).href);
  return { page, troubles };
}

const picture = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const styleOf = (locator, property) => locator.evaluate((element, name) => getComputedStyle(element)[name], property);

test("view has the Digest, a timeline, folded calls, coloured diffs and marked redactions", async () => {
  const { page, troubles } = await open(await viewOf(sampleStory()));
  await picture(page, "view");
  expect(await page.locator("h1").innerText()).toBe("Large uploads arrive corrupted");
  expect(await page.locator("nav .check").allInnerTexts()).toEqual([
    "✗ npm test -- upload.spec.ts",
    "✗ npm test -- upload.spec.ts",
    "✓ npm run lint",
    "✗ npm test -- upload.spec.ts",
  ]);
  expect(await page.locator(".user .redaction").innerText()).toBe("[redacted:bearer-token#1]");

  const edit = page.locator("details", { hasText: "src/parts.ts" });
  expect(await edit.locator("ins").isVisible()).toBe(false);
  await edit.locator("summary").click();
  expect(await edit.locator("ins").innerText()).toContain("+ const start = Math.trunc(offset);");
  expect(await styleOf(edit.locator("ins"), "backgroundColor")).not.toBe(
    await styleOf(edit.locator("del"), "backgroundColor"),
  );

  await page.locator("nav .section", { hasText: "Last check" }).click();
  await expect.poll(async () => Math.abs((await page.locator("h2#checks").boundingBox()).y)).toBeLessThan(300);

  await page.locator("nav .check").last().click();
  await page.locator("#check-4[open]").waitFor();
  await picture(page, "conversation");
  expect(troubles).toEqual([]);
});

test("the filter finds text in folded calls, and clearing it brings all back", async () => {
  const { page } = await open(await viewOf(sampleStory()));
  const all = await page.locator(".event:visible").count();
  await page.fill("#filter", "OFFSET | 0");
  await expect.poll(() => page.locator("#status").innerText()).toBe("2 matches");
  expect(await page.locator(".event:visible").count()).toBe(2);
  await picture(page, "filter");
  await page.fill("#filter", "");
  await expect.poll(() => page.locator(".event:visible").count()).toBe(all);
});

test("both pages follow light and dark, and fit a phone", async () => {
  const sample = sampleStory();
  for (const [name, html] of Object.entries({
    view: await viewOf(sample),
    start: digestPage(sample.digest, sample.label),
  })) {
    const { page } = await open(html);
    const light = await styleOf(page.locator("body"), "backgroundColor");
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await styleOf(page.locator("body"), "backgroundColor")).not.toBe(light);
    await picture(page, `${name}-dark`);
    await page.setViewportSize({ width: 380, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
    await picture(page, `${name}-phone`);
  }
});

test("without scripts the whole conversation is still there", async () => {
  const { page } = await open(await viewOf(sampleStory()), { javaScriptEnabled: false });
  expect(await page.locator(".user:visible").count()).toBe(4);
});

test("a long session is built as it is needed, and the timeline and the filter reach all of it", async () => {
  const story = new Story().user("Read everything.").routine(6000).read("big.txt", "x".repeat(50_000));
  story.say("The needle is here.").routine(600);
  const { page, troubles } = await open(await viewOf({ story }, 100 << 20));
  expect(await page.locator(".event").count()).toBeLessThan(2000);

  await page.locator('nav a[href="#turn-400"]').click();
  await expect.poll(async () => Math.abs((await page.locator("#turn-400").boundingBox()).y)).toBeLessThan(100);
  await page.fill("#filter", "the needle");
  await expect.poll(() => page.locator(".event:visible").allInnerTexts()).toEqual(["The needle is here."]);
  await page.fill("#filter", "big.txt");
  await expect.poll(() => page.locator(".event:visible").textContent()).toContain("left out; search --turn 501");
  expect(troubles).toEqual([]);
});

async function listener() {
  const requests = [];
  const server = createServer((request, response) => response.end(void requests.push(request.url)));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

const markup = (url) =>
  `"'></title></noscript></pre><!----><script>window.ran=1</script><img src="${url}/a" onerror="window.ran=1">` +
  `<link rel=stylesheet href="${url}/b"><iframe src="${url}/c"></iframe>\n\n![d](${url}/d) [e](javascript:window.ran=1) <${url}/f>\n\n# Heading`;

test("a session's markup stays text in both pages", async () => {
  const { requests, url } = await listener();
  const text = markup(url);
  const story = new Story().user(text).say(text).shell(`npm test ${text}`, text, 1).edit(text, text, `${text}!`);
  story.call({ tool: text, kind: "other", input: { [text]: text } }).user(text, { author: text });
  story
    .add("plan", { text })
    .add("todos", { items: [{ text, status: "done" }] })
    .add("pick-up", { digest: text });
  // The sender writes the Digest, so it need not be one that we made.
  const received = { story, digest: text, label: { handle: text, sender: text, title: text } };
  for (const html of [await viewOf(received), digestPage(text, received.label)]) {
    for (const javaScriptEnabled of [true, false]) {
      const { page, troubles } = await open(html, { javaScriptEnabled });
      expect(await page.locator("main :is(script, img, link, iframe, a:not([href^='#']), .event h1)").count()).toBe(0);
      expect(await page.locator("main").innerText()).toContain("<script>window.ran=1</script>");
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
      expect(troubles).toEqual([]);
    }
  }
  expect(requests).toEqual([]);
});

test("markup that did get into a page could still load and run nothing", async () => {
  const { requests, url } = await listener();
  const sample = sampleStory();
  const pages = [await viewOf(sample), digestPage(sample.digest, sample.label)];
  const spoiled = pages.map((html) => html.replace("<main>", `<main>${markup(url)}`));
  for (const html of spoiled) expect(await (await open(html)).page.evaluate(() => window.ran)).toBeUndefined();
  expect(requests).toEqual([]);

  const { page } = await open(spoiled[0].replace(/<meta http-equiv[^>]*>/, ""));
  expect(await page.evaluate(() => window.ran)).toBe(1);
  expect(requests).not.toEqual([]);
});
