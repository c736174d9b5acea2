import { type Label, showDigest } from "./show.ts";

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function digestPage(digest: string, label: Label & { title: string }): string {
  return `<!doctype html><meta charset="utf-8"><title>${escaped(label.title)}</title><pre>${escaped(showDigest(digest, label))}</pre>`;
}
