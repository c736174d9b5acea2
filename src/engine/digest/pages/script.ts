// The conversation comes in parts, each inside <noscript>. A browser that runs scripts reads those as plain text,
// which is fast, and this script builds each part when it comes near. A browser that runs none shows them all.
export const VIEW_SCRIPT = `
const FEW_PARTS = 20;
const parts = [...document.querySelectorAll(".part")];
const sources = new Map(parts.map((part) => [part, part.textContent]));
const texts = new Map();
const [filter, status] = ["filter", "status"].map((id) => document.getElementById(id));
const highlight = window.Highlight && new Highlight();
if (highlight) CSS.highlights.set("match", highlight);
let query = "";

function build(part) {
  if (!part.querySelector(":scope > noscript")) return;
  part.innerHTML = sources.get(part);
  nearby.unobserve(part);
  if (query) sift(part);
}

// One string for each event of a part, without building it.
function eventTexts(part) {
  if (!texts.has(part)) {
    const ENTITIES = { lt: "<", gt: ">", quot: '"', amp: "&" };
    const text = (html) => html.replace(/<[^>]*>/g, "").replace(/&(lt|gt|quot|amp);/g, (_, name) => ENTITIES[name]);
    texts.set(part, sources.get(part).split("<!---->").map((html) => text(html).toLowerCase()));
  }
  return texts.get(part);
}

function sift(part) {
  const matching = query ? eventTexts(part).map((text) => text.includes(query)) : [];
  part.querySelectorAll(":scope > .event").forEach((event, index) => {
    event.hidden = query !== "" && !matching[index];
    if (matching[index] && highlight) mark(event);
  });
  for (const heading of part.querySelectorAll(":scope > h3")) heading.hidden = query !== "";
}

function mark(event) {
  const walker = document.createTreeWalker(event, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && highlight.size < 2000; node = walker.nextNode()) {
    const start = node.data.toLowerCase().indexOf(query);
    if (start < 0) continue;
    highlight.add(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + query.length }));
  }
}

function applyFilter() {
  query = filter.value.trim().toLowerCase();
  highlight?.clear();
  document.getElementById("digest").hidden = query !== "";
  document.body.classList.toggle("filtering", query !== "");
  let total = 0;
  for (const part of parts) {
    const matches = query ? eventTexts(part).filter((text) => text.includes(query)).length : 0;
    total += matches;
    part.hidden = query !== "" && matches === 0;
    if (!part.hidden) sift(part);
  }
  status.value = query ? total + (total === 1 ? " match" : " matches") : "";
}

function reveal() {
  const id = location.hash.slice(1);
  const part = id && parts.find((each) => sources.get(each).includes(' id="' + id + '"'));
  if (part) parts.slice(Math.max(0, parts.indexOf(part) - 1), parts.indexOf(part) + 2).forEach(build);
  const target = document.getElementById(id);
  if (target?.tagName === "DETAILS") target.open = true;
  target?.scrollIntoView();
}

const nearby = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && build(target)),
  { rootMargin: "2000px" },
);
parts.forEach((part, index) => (index === 0 || parts.length <= FEW_PARTS ? build(part) : nearby.observe(part)));

let waiting;
filter.hidden = false;
filter.addEventListener("input", () => {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    applyFilter();
    scrollTo(0, 0);
  }, 120);
});
addEventListener("click", ({ target }) => {
  const link = target.closest('a[href^="#"]');
  if (!link) return;
  filter.value = "";
  if (query) applyFilter();
  if (link.hash === location.hash) reveal();
});
addEventListener("hashchange", reveal);
reveal();
`;
