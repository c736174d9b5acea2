import { readFrontMatter } from "./front-matter.ts";
import { escaped, markdownHtml, pageStart } from "./pages/html.ts";
import { DIGEST_STYLE } from "./pages/style.ts";
import { type Label, showDigest } from "./show.ts";

export function digestHtml(digest: string, label: Label): string {
  const { body } = readFrontMatter(showDigest(digest, label));
  const html = markdownHtml(body)
    .replace("<p><strong>Next:</strong>", '<p class="next"><strong>Next:</strong>')
    .replace(/<\/code> <strong>(passed|failed)<\/strong>/g, '</code> <strong class="$1">$1</strong>');
  return `<article id="digest">\n${html}</article>\n`;
}

/** `start-here.html`: the Digest, for a reader with nothing installed. It has no script. */
export function digestPage(digest: string, label: Label & { title: string }): string {
  const handle = escaped(label.handle);
  return `${pageStart(label.title, DIGEST_STYLE)}<body>
<main>
${digestHtml(digest, label)}<footer>
<p>To carry on, run <code>overtoyou pick-up ${handle}</code>. It verifies the hand-off, which this page cannot do:
anyone who can write to this folder could have changed it.</p>
</footer>
</main>
</body>
</html>
`;
}
