import { lstatSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkouts, numbered, posix, treeOf, writeFiles } from "../support/checkouts.ts";
import { runs } from "../support/runs.ts";

// Few names, so that changes meet: a file becomes a folder, a folder a link, and two files swap.
const name = fc.constantFrom("a", "b.txt", "sp ace", "日本語", "-x", ...(posix ? ['q"\\\t\n*', ":(top)[a] "] : []));
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((parts) => parts.join("/"));
const line = fc.constantFrom(
  "x\n",
  "y\r\n",
  "\n",
  "trailing \n",
  "-- \n",
  "#\n",
  "diff --git a/a b/a\n",
  "@@ -1 +1 @@\n",
  "é\n",
  "end",
);
const text = fc
  .tuple(fc.constantFrom("", numbered(12)), fc.array(line, { maxLength: 6 }))
  .map((parts) => parts.flat().join(""));
const content = fc.oneof(
  { arbitrary: text, weight: 4 },
  fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from([0, ...bytes])),
  ...(posix ? [text.map((script) => ({ script })), name.map((link) => ({ link }))] : []),
);
const step = fc.oneof(
  { arbitrary: fc.record({ put: path, content }), weight: 2 },
  fc.record({ change: fc.nat(), content }),
  fc.record({ change: fc.nat(), content: fc.constant(null) }),
  fc.record({ move: fc.nat(), to: path }),
  fc.record({
    commit: fc.constantFrom("Work", "Résumé\n\n---\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y"),
  }),
  fc.record({ stage: fc.constant(true) }),
);

function makeRoom(root, target) {
  const parent = join(root, dirname(target));
  if (lstatSync(parent, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(parent);
  mkdirSync(parent, { recursive: true });
  writeFiles(root, { [target]: null });
}

function play(ana, action) {
  const root = ana.project;
  const existing = Object.keys(ana.tree());
  const chosen = existing[(action.change ?? action.move) % existing.length];
  if (action.commit) ana.commit(action.commit);
  else if (action.stage) ana.git("add", "--all");
  else if (action.put) {
    makeRoom(root, action.put);
    ana.write({ [action.put]: action.content });
  } else if (chosen && action.to) {
    renameSync(join(root, chosen), join(ana.home, "moving"));
    makeRoom(root, action.to);
    renameSync(join(ana.home, "moving"), join(root, action.to));
  } else if (chosen) ana.write({ [chosen]: action.content });
}

test("after apply the receiver's tree equals the sender's, and neither repository has changed", async () => {
  const start = fc.option(fc.record({ a: content, "b.txt": content, "sp ace/a": content, "sp ace/日本語": content }), {
    nil: undefined,
  });
  const property = fc.property(
    start,
    fc.array(step, { minLength: 4, maxLength: 14, size: "max" }),
    async (files, steps) => {
      let cleanUp = () => {};
      const { ana, ben, send, apply, compare } = checkouts(files, { whenDone: (work) => (cleanUp = work) });
      try {
        for (const action of steps) play(ana, action);
        const repositories = () => [ana, ben].map(({ project }) => treeOf(join(project, ".git")));
        const [sendersTree, before] = [ana.tree(), repositories()];

        const received = await send({
          include: ["**"],
          events: [{ type: "user", text: "", at: "2020-01-01T00:00:00Z" }],
        });
        await apply(received);

        expect(received.refusals).toEqual([]);
        expect(ben.tree()).toEqual(sendersTree);
        expect(ana.tree()).toEqual(sendersTree);
        expect((await apply(received)).changed).toEqual([]);
        expect(await compare(received)).toEqual([]);
        expect(repositories()).toEqual(before);
      } finally {
        cleanUp();
      }
    },
  );
  const underLoopingLink = [{ put: "a/a", content: "x" }, { stage: true }, { put: "a", content: { link: "a" } }];
  await fc.assert(property, { ...runs(11), examples: posix ? [[{ a: "x" }, underLoopingLink]] : [] });
});
