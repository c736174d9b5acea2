import { checkouts } from "./checkouts.ts";

/** A patch that adds one file. `path` is quoted as git quotes it. */
export function adding(path, text = "x", mode = "100644") {
  const [from, to] = ["a", "b"].map((side) => JSON.stringify(`${side}/${path}`).replaceAll("\\u001b", "\\033"));
  const lines = text.split("\n").map((line) => `+${line}\n`);
  const hunk = `@@ -0,0 +1,${lines.length} @@\n${lines.join("")}\\ No newline at end of file\n`;
  return `diff --git ${from} ${to}\nnew file mode ${mode}\n--- /dev/null\n+++ ${to}\n${hunk}`;
}

/** Ben's clone, and hand-offs that no git made. */
export function forger(files) {
  const team = checkouts(files);
  const state = { base: team.ben.git("rev-parse", "HEAD"), commits: [], changes: [] };
  const forge = (...patches) =>
    team.delivered(state, Object.fromEntries(patches.map((text, n) => [`code/${n}.patch`, text])));
  return { ...team, state, forge };
}
