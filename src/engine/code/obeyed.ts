// Files that a host, an editor or git would execute or obey without anybody running them.
import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathInside, realPathOf } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { typedPath } from "../settings.ts";
import { foldersAbove } from "./disk.ts";
import { shownName } from "./names.ts";
import type { Repository } from "./repository.ts";
import { fold, type TreeView } from "./tree-view.ts";

const anywhere = (...names: string[]) => new RegExp(`(?:^|/)(?:${names.join("|")})(?:/|$)`);

const INSTRUCTIONS = anywhere(
  "(?:claude|agents?|gemini|context)(?:\\.[a-z]+)?\\.md",
  "skill\\.md",
  "\\.(?:cursor|windsurf|cline|roo)rules",
  "[^/]+\\.(?:instructions|prompt|chatmode|agent)\\.md",
  "copilot-instructions\\.md",
);
const HOST_SETTINGS = anywhere(
  "\\.(?:claude|claude-plugin|codex|gemini|opencode|copilot|cursor|agents|windsurf|vscode|devcontainer)",
  "\\.github/(?:instructions|prompts|chatmodes|agents|hooks|skills|copilot|plugin|mcp\\.json|lsp\\.json)",
  "\\.mcp\\.json|\\.claude\\.json|opencode\\.jsonc?|gemini-extension\\.json|\\.(?:cursor|gemini)ignore",
  "\\.envrc|\\.env(?!/)",
);
/** A link of this name stands for all the settings below it. */
const GITHUB_FOLDER = /(?:^|\/)\.github$/;
const GIT_SETTINGS = anywhere(
  "\\.git(?:attributes|modules|config)|\\.lfsconfig",
  "\\.husky|\\.git-?hooks|\\.huskyrc[^/]*|\\.?lefthook[^/]*|\\.pre-commit-config\\.ya?ml|\\.lintstagedrc[^/]*",
);
/** A folder with this file can be a bare repository, whose config git obeys when run there. */
const BARE_REPOSITORY = /(?:^|\/)head$/;

const IMPORT = /(?<=(?:^|\s)@)[^\s`)\0]{1,1024}/g;
const PATH_WORD = /[\p{L}\p{N}_./-]{1,1024}/gu;
/** A permission such as `"Edit(src/a.ts)"` names a file without running it. */
const PERMISSION = /"\w+\([^"\n]*\)"/g;

function byName(path: string): string | undefined {
  const name = fold(path);
  if (INSTRUCTIONS.test(name)) return "instructions that an agent obeys";
  if (HOST_SETTINGS.test(name) || GITHUB_FOLDER.test(name)) return "settings that a host or an editor obeys";
  return GIT_SETTINGS.test(name) || BARE_REPOSITORY.test(name) ? "a hook or a setting that git obeys" : undefined;
}

const filesIn = (folder: string): string[] =>
  realPathOf(folder) && statSync(folder).isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** Says why a path needs the receiver's trust: by its name, or because such a file links to it, imports or runs it. */
export async function findObeyed(
  repository: Repository,
  tracked: string[],
  view: TreeView,
  context: Context,
): Promise<(path: string) => string | undefined> {
  const { root, commonFolder, config } = repository;
  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  function note(table: Map<string, string>, target: string, why: string): void {
    const { end, links } = view.follow(target);
    for (const path of [target, end, ...links]) {
      const inside = pathInside(root, path);
      if (inside && !table.has(fold(inside))) table.set(fold(inside), why);
    }
  }

  function noteNamed(text: string, source: string): void {
    for (const word of new Set(text.replace(PERMISSION, "").match(PATH_WORD))) {
      // A command often starts from a variable: "$CLAUDE_PROJECT_DIR/scripts/check.sh".
      const spellings = [word, word.replace(/^\w*\//, ""), pathInside(root, resolve(root, word)) ?? ""];
      for (const each of new Set(spellings.filter((each) => /[./]/.test(each)))) {
        note(files, join(root, each.replace(/^(?:\.*\/)+/, "")), `named in ${source}`);
      }
    }
  }

  noteNamed([...config.values()].join("\n"), "git's config");
  const hooks = typedPath(config.get("core.hookspath") ?? join(commonFolder, "hooks"), { ...context, cwd: root });
  note(folders, hooks, "a hook that git runs");
  for (const [key, value] of config) {
    if (/^include(?:if\..*)?\.path$/.test(key)) note(files, resolve(commonFolder, value), "included in git's config");
  }

  const paths = [...tracked, ...view.changes.keys()];
  function pathsBelow(folder: string): string[] {
    const inside = pathInside(root, folder);
    return inside ? paths.filter((path) => path.startsWith(`${inside}/`)).map((path) => join(root, path)) : [];
  }
  // A host reads its files whether or not git tracks them.
  const isObeyed = (file: string) => byName(pathInside(root, file) ?? "");
  const onTop = filesIn(root).filter(isObeyed);
  const sources = new Set([
    ...paths.filter(byName).map((path) => join(root, path)),
    ...onTop,
    ...onTop.flatMap(filesIn).filter(isObeyed),
    ...[...filesIn(hooks), ...pathsBelow(view.follow(hooks).end)].filter((file) => !file.endsWith(".sample")),
  ]);
  // A set's loop also visits what is added on the way, so an import's own imports count.
  for (const source of sources) {
    const name = shownName(pathInside(root, source) ?? source);
    const { end, links } = view.follow(source);
    if (links.length > 0) {
      note(folders, source, `read as ${name}`);
      for (const file of pathsBelow(end)) sources.add(file);
    }
    const text = await view.text(end);
    if (/\.mdc?$/i.test(source)) {
      const words = (text.match(IMPORT) ?? []).map((word) => word.replace(/[.,;:]$/, ""));
      const imports = new Set(words.flatMap((word) => [source, end].map((file) => resolve(dirname(file), word))));
      for (const imported of [...imports].filter((path) => pathInside(root, path))) {
        note(files, imported, `imported by ${name}`);
        if (/\.md$/i.test(imported)) sources.add(view.follow(imported).end);
      }
    } else if (!/ignore$|attributes$/.test(source)) noteNamed(text, name);
  }

  return (path) => {
    const name = fold(path);
    return (
      byName(path) ?? files.get(name) ?? [...foldersAbove(name), name].map((each) => folders.get(each)).find(Boolean)
    );
  };
}
