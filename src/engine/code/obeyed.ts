// Files that a host, an editor or git would execute or obey without anybody running them.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathInside, realPathOf } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { typedPath } from "../settings.ts";
import { decodeText } from "../text.ts";
import { foldersAbove } from "./disk.ts";
import type { Repository } from "./repository.ts";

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
const GIT_SETTINGS = anywhere(
  "\\.git(?:attributes|modules|config)|\\.lfsconfig",
  "\\.husky|\\.git-?hooks|\\.huskyrc[^/]*|\\.?lefthook[^/]*|\\.pre-commit-config\\.ya?ml|\\.lintstagedrc[^/]*",
);
/** A folder with this file can be a bare repository, whose config git obeys when run there. */
const BARE_REPOSITORY = /(?:^|\/)head$/;

/** Hosts read these although git usually ignores them. */
const UNTRACKED_SOURCES = [".claude/settings.local.json", "CLAUDE.local.md", ".mcp.json", ".envrc"];
const IMPORT = /(?<=(?:^|\s)@)[^\s`)]+/g;
const PATH_WORD = /[\p{L}\p{N}_./-]+/gu;
/** A permission such as `"Edit(src/a.ts)"` names a file without running it. */
const PERMISSION = /"\w+\([^"\n]*\)"/g;
const LARGEST_SOURCE_BYTES = 1 << 20;

/** A name as the most forgiving file system reads it. */
const fold = (path: string): string =>
  path
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}|[. ]+(?=\/|$)/gu, "")
    .toLowerCase();

function byName(path: string): string | undefined {
  const name = fold(path);
  if (INSTRUCTIONS.test(name)) return "instructions that an agent obeys";
  if (HOST_SETTINGS.test(name)) return "settings that a host or an editor obeys";
  return GIT_SETTINGS.test(name) || BARE_REPOSITORY.test(name) ? "a hook or a setting that git obeys" : undefined;
}

/** Says why a path needs the receiver's trust: by its name, or because such a file links to it, imports or runs it. */
export function findObeyed(
  repository: Repository,
  tracked: Iterable<string>,
  context: Context,
): (path: string) => string | undefined {
  const { root, commonFolder, config } = repository;
  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  const note = (table: Map<string, string>, target: string, why: string) => {
    for (const path of [target, realPathOf(target)]) {
      const inside = path && pathInside(root, path);
      if (inside && !table.has(fold(inside))) table.set(fold(inside), why);
    }
  };

  const noteNamed = (text: string, source: string) => {
    for (const word of new Set(text.replace(PERMISSION, "").match(PATH_WORD))) {
      // A command often starts from a variable: "$CLAUDE_PROJECT_DIR/scripts/check.sh".
      const spellings = [word, word.replace(/^\w*\//, ""), pathInside(root, resolve(root, word)) ?? ""];
      for (const each of spellings.filter((each) => /[./]/.test(each))) {
        files.set(fold(each.replace(/^(?:\.*\/)+/, "")), `named in ${source}`);
      }
    }
  };

  noteNamed([...config.values()].join("\n"), "git's config");
  const hooks = typedPath(config.get("core.hookspath") ?? join(commonFolder, "hooks"), { ...context, cwd: root });
  note(folders, hooks, "a hook that git runs");
  for (const [key, value] of config) {
    if (/^include(?:if\..*)?\.path$/.test(key)) note(files, resolve(commonFolder, value), "included in git's config");
  }

  const hookFiles = statSync(hooks, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(hooks) : [];
  const sources = new Set([
    ...[...tracked, ...UNTRACKED_SOURCES].filter(byName).map((path) => join(root, path)),
    ...hookFiles.filter((name) => !name.endsWith(".sample")).map((name) => join(hooks, name)),
  ]);
  // A set's loop also visits what is added on the way, so an import's own imports count.
  for (const source of sources) {
    const name = pathInside(root, source) ?? source;
    note(folders, source, `read as ${name}`);
    const text = smallText(source);
    if (/\.mdc?$/i.test(source)) {
      const imports = (text.match(IMPORT) ?? []).map((word) => resolve(dirname(source), word.replace(/[.,;:]$/, "")));
      for (const imported of imports.filter((path) => pathInside(root, path))) {
        note(files, imported, `imported by ${name}`);
        if (/\.md$/i.test(imported) && realPathOf(imported) === imported) sources.add(imported);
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

function smallText(file: string): string {
  const stats = realPathOf(file) ? statSync(file) : undefined;
  return stats?.isFile() && stats.size <= LARGEST_SOURCE_BYTES ? decodeText(readFileSync(file)) : "";
}
