// What a shell command does to the work, judged from its words alone.
import { posix } from "node:path";
import { PORTABLE } from "../../transcript/portable.ts";
import { wordSet } from "../cues.ts";
import { copied } from "./bounds.ts";
import { inProject } from "./files.ts";

export type Effect =
  | { does: "write" | "remove" | "restore"; paths: string[]; from?: string }
  | { does: "back up"; to: string }
  | { does: "substitute"; paths: string[]; before: string; after: string }
  | { does: "discard" | "clean" | "stash" | "unstash" | "commit" | "uncommit" | "move" }
  /** `key` is the same for a rerun, and `family` for the same runner on other targets. */
  | { does: "test" | "check" | "run"; key: string; family: string };

const LOOKING = wordSet(
  "ls cat head tail less more grep egrep rg ag find fd tree wc echo printf pwd cd pushd popd which type file stat du df ps " +
    "sort uniq cut tr awk jq nl xargs diff date sleep env export set source . true false test [ [[ mkdir touch chmod ln " +
    "gh glab open kill pkill lsof read for while if fi done case esac exit basename dirname realpath xxd od strings " +
    "overtoyou # { } Get-Content Get-ChildItem Select-String dir",
);
const WRAPPERS = wordSet("sudo time timeout nice env npx bunx command exec do then else ! xvfb-run");
const TESTS =
  /(?:^|[\s/:_.-])(?:tests?|specs?|e2e|[cp]test|pytest|unittest|jest|vitest|mocha|rspec|phpunit|nextest|tox|nox|bats)(?:$|[\s/:_.-])/i;
const CHECKS =
  /(?:^|[\s/:_.-])(?:(?:type|static|shell)?check|(?:es|py)?lint|build|compile|verify|validate|ci|tsc|vet|clippy|mypy|pyright|ruff|flake8|rubocop|make|mvnw?|gradlew?|ninja|bazel)(?:$|[\s/:_.-])/i;
const FORMATS = /(?:^|[\s:])(?:fmt|format|gofmt|black|--write|--fix)(?:$|\s)/;
const SETS_UP =
  /^\S+ (?:-m pip )?(?:install|i|add|get|uninstall|remove|clean|mod|--version|--help|version|list|doc)\b| --help\b/;
const BACKUP = /\.(?:bak|orig|old|backup|save)$|~$/;

const ONLY_LOOKS =
  /^(?:grep|rg|ls|cat|find|head|tail|wc|git (?:diff|log|status|show)) (?!.*(?:apply|patch|xargs))[^;&>\n]*$/;
const HEREDOC = /<<-? ?(["']?)(\w+)\1([^\n]*)\n[\s\S]*?(?:\n\s*\2\b|$)/g;
const LONGEST = 8000;
const SEPARATOR = /^(?:&&|\|\||[;|&\n()])$/;
const TOKEN = /\d?>&\d|[\d&]?>>?|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&()>"'\\])+/gs;

export function effectsOf(command: string): Effect[] {
  // Each portable path holds a `>`.
  const script = (command.length > LONGEST ? copied(command.slice(0, LONGEST)) : command).replaceAll(
    PORTABLE.project,
    ".",
  );
  if (ONLY_LOOKS.test(script)) return [];
  const effects: Effect[] = [];
  let folder: string | undefined = ".";
  for (const { words, targets } of simpleCommands(script)) {
    if (words[0] === "cd") folder = inProject(words[1] ?? "~");
    const own = effectsOfWords(words);
    const written = paths(targets).filter((path) => !/\.(?:log|out)$/.test(path));
    if (written.length > 0)
      own.push({ does: words[0] === "git" && words[1] === "show" ? "restore" : "write", paths: written });
    for (const effect of own) effects.push(...("key" in effect ? [effect] : fromFolder(effect, folder)));
  }
  return effects;
}

/** A change made outside the project is none of ours. */
function fromFolder(effect: Effect, folder: string | undefined): Effect[] {
  if (folder === undefined || folder.startsWith("..")) return [];
  if (!("paths" in effect)) return [effect];
  return effect.paths.length > 0 ? [{ ...effect, paths: effect.paths.map((path) => posix.join(folder, path)) }] : [];
}

/** Each program's words, and the files that its output is sent to. */
function simpleCommands(command: string): { words: string[]; targets: string[] }[] {
  const script = command.replace(HEREDOC, "$3").replaceAll("\\\n", " ");
  let current = { words: [] as string[], targets: [] as string[] };
  const commands = [current];
  let previous = "";
  for (const token of script.match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) {
      current = { words: [], targets: [] };
      commands.push(current);
    } else if (previous.endsWith(">")) current.targets.push(unquoted(token));
    else if (!/^[\d&]?>/.test(token)) current.words.push(unquoted(token));
    previous = token;
  }
  return commands;
}

const unquoted = (word: string) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
const operands = (words: string[]) => words.filter((word) => word && !word.startsWith("-"));
const paths = (words: string[]) =>
  operands(words).flatMap((word) => (word.includes("$") ? [] : (inProject(word) ?? [])));

function effectsOfWords(all: string[]): Effect[] {
  const start = all.findIndex((word) => !WRAPPERS.has(word) && !/^(?:\w+=|-|\d+[smh]?$)/.test(word));
  const [program, ...args] = start < 0 ? [] : all.slice(start);
  if (!program) return [];
  const name = program.slice(program.lastIndexOf("/") + 1);
  if (LOOKING.has(name) || /^[#$]/.test(program)) return [];
  switch (name) {
    case "git":
      if (args[0] !== "-C") return gitEffects(args);
      return inProject(args[1] ?? "") ? gitEffects(args.slice(2)) : [];
    case "hg":
    case "svn":
    case "jj":
      return args[0] === "revert" || args[0] === "restore" ? [restoring(args.slice(1))] : [];
    case "rm":
    case "unlink":
    case "Remove-Item":
      return [{ does: "remove", paths: paths(args) }];
    case "mv":
    case "cp":
      return [copying(operands(args))];
    case "tee":
      return [{ does: "write", paths: paths(args).filter((path) => !path.endsWith(".log")) }];
    case "patch":
      return [{ does: args.includes("-R") ? "discard" : "move" }];
    case "sed":
    case "perl":
    case "yq":
      return args.some((word) => /^-\w{0,3}i|^--in-place/.test(word)) ? [inPlace(operands(args))] : [];
  }
  if (/^(?:ba|z)?sh$/.test(name) && /^-l?c$/.test(args[0] ?? "")) return effectsOf(args[1] ?? "");
  return running([program, ...args]);
}

function copying([from = "", ...rest]: string[]): Effect {
  const to = rest.at(-1) ?? "";
  if (BACKUP.test(to) || !inProject(to)) return { does: "back up", to };
  return { does: BACKUP.test(from) ? "restore" : "write", paths: paths([to]), from };
}

function inPlace([script = "", ...files]: string[]): Effect {
  const [, before, after] = script.startsWith("s") ? script.split(script.charAt(1)) : [];
  if (before === undefined || after === undefined) return { does: "write", paths: paths(files) };
  return { does: "substitute", paths: paths(files), before, after };
}

function running(words: string[]): Effect[] {
  const key = words.join(" ");
  const named = operands(words).filter((word) => !/\s/.test(word));
  // A program from outside the project, such as /tmp/app-test, is being tried out.
  const head = /^\/(?:tmp|var|private)\//.test(key) ? "" : named.slice(0, 4).join(" ");
  const family = named.filter((word, index) => index === 0 || (index < 3 && /^[a-z:-]+$/.test(word))).join(" ");
  if (SETS_UP.test(key) || (FORMATS.test(key) && !/check|lint/.test(key))) return [];
  const builds = /\b(?:build|vet|lint)\b/.test(family) && !TESTS.test(family);
  return [{ does: TESTS.test(head) && !builds ? "test" : CHECKS.test(head) ? "check" : "run", key, family }];
}

function restoring(args: string[]): Effect {
  const named = paths(args);
  return named.includes(".") || args.includes("--all") ? { does: "discard" } : { does: "restore", paths: named };
}

function gitEffects([verb, ...args]: string[]): Effect[] {
  const has = (...flags: string[]) => flags.some((flag) => args.includes(flag));
  switch (verb) {
    case "checkout":
      if (has("-b", "-B")) return [];
      if (has("--ours", "--theirs")) return [{ does: "move" }];
      if (has("-f", "--force")) return [{ does: "discard" }];
      // A word that names no edited file is a branch.
      return has("--") ? [restoring(args.slice(args.indexOf("--")))] : [restoring(args)];
    case "restore":
      return has("--staged", "-S") && !has("--worktree", "-W") ? [] : [restoring(args)];
    case "reset":
      if (!has("--hard")) return [];
      return args.some((word) => /[~^]|^[0-9a-f]{7,}$/.test(word))
        ? [{ does: "uncommit" }, { does: "discard" }]
        : [{ does: "discard" }];
    case "stash":
      if (has("pop", "apply")) return [{ does: "unstash" }];
      return has("list", "show", "drop", "clear") ? [] : [{ does: "stash" }];
    case "revert":
      return has("--abort", "--continue") ? [] : [{ does: "uncommit" }];
    case "branch":
      return has("-D") ? [{ does: "uncommit" }] : [];
    case "clean":
      return args.some((word) => /^-\w*f/.test(word)) ? [{ does: "clean" }] : [];
    case "rm":
      return has("--cached") ? [] : [{ does: "remove", paths: paths(args) }];
    case "apply":
      return has("--check", "--stat") ? [] : [{ does: has("-R", "--reverse") ? "discard" : "move" }];
    case "commit":
      return [{ does: "commit" }];
    default:
      return /^(?:merge|rebase|pull|cherry-pick|am|mv)$/.test(verb ?? "") ? [{ does: "move" }] : [];
  }
}
