// Everything that turns a session's text into HTML. Nothing that it returns can load or run anything.
import { createHash } from "node:crypto";
import MarkdownIt from "markdown-it";
import { inert } from "../../wording.ts";

const markdown = new MarkdownIt({ html: false }).disable([
  "image",
  "link",
  "autolink",
  "reference",
  "lheading",
  "entity",
]);
// Alignment would need a `style` attribute, which the policy forbids.
markdown.renderer.rules.th_open = () => "<th>";
markdown.renderer.rules.td_open = () => "<td>";
markdown.renderer.rules.softbreak = () => "<br>\n";
markdown.renderer.rules.fence = (tokens, index) =>
  `<pre>${markdown.utils.escapeHtml(tokens[index]?.content ?? "")}</pre>\n`;

export const escaped = (text: string): string => markdown.utils.escapeHtml(inert(text));

const withMarks = (html: string) =>
  html.replace(
    /\[redacted:[\w-]{1,64}#\d{1,9}\]/g,
    '<mark class="redaction" title="Redacted before it was sent">$&</mark>',
  );

/** For an element's content. An attribute takes `escaped`. */
export const plainHtml = (text: string): string => withMarks(escaped(text));
export const markdownHtml = (text: string): string => withMarks(markdown.render(inert(text)));

const source = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** A page up to its `<body>`. The policy allows this one style and this one script, by their hashes, and nothing else. */
export function pageStart(title: string, style: string, script?: string): string {
  const policy = `default-src 'none'; style-src ${source(style)}; ${script ? `script-src ${source(script)}; ` : ""}base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escaped(title)}</title>
<style>${style}</style>
</head>
`;
}
