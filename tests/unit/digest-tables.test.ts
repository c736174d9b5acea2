import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { quoted } from "../../src/engine/digest/quoting.ts";

const rendered = (text) => new MarkdownIt({ html: true }).render(quoted(text).join("\n"));

test.each(["``|<h2>x</h2>``\n|-|-|", "`a|` `<h2>`\n-|-", "| a | b |\n|-|-|\n| `x|![a](b)` |"])(
  "a table's bar in a code span bares no tag or image: %j",
  (text) => expect(rendered(text)).not.toMatch(/<h2|<img/),
);

test.each(["| a | `Set<T>` |\n|-|-|", "`a | b` and `Set<T>`"])("other code spans stay: %j", (text) =>
  expect(rendered(text)).toContain("<code>Set&lt;T&gt;</code>"),
);
