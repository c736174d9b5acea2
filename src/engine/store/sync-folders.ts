import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Context } from "../context.ts";
import { asObject, asText } from "../hosts/fields.ts";
import { children, recordsIn, unlessUnreadable } from "../hosts/files.ts";
import { typedPath } from "../settings.ts";
import { decodeText } from "../text.ts";

const LABELS = {
  dropbox: "Dropbox",
  onedrive: "OneDrive",
  "google-drive": "Google Drive",
  icloud: "iCloud Drive",
  syncthing: "Syncthing",
} as const;

export type SyncClient = keyof typeof LABELS;

export interface SyncFolder {
  client: SyncClient;
  label: string;
  root: string;
}

type Candidates = (string | undefined)[];

const textOf = (file: string) => unlessUnreadable(() => decodeText(readFileSync(file))) ?? "";
const named = (folder: string, pattern: RegExp) => children(folder).filter((path) => pattern.test(basename(path)));
const under = (folders: Candidates, ...path: string[]) =>
  folders.flatMap((folder) => (folder ? join(folder, ...path) : []));
const cloudStorage = ({ home }: Context, pattern: RegExp) => named(join(home, "Library", "CloudStorage"), pattern);

function dropbox(context: Context): Candidates {
  const { home, env } = context;
  const recorded = [
    join(home, ".dropbox", "info.json"),
    ...under([env.LOCALAPPDATA, env.APPDATA], "Dropbox", "info.json"),
  ]
    .flatMap((file) => [...recordsIn(textOf(file).replaceAll("\n", " "))])
    .flatMap((info) => Object.values(info).map((account) => asText(asObject(account).path)));
  return [...recorded, ...cloudStorage(context, /^Dropbox/), ...named(home, /^Dropbox(?: \(.+\))?$/)];
}

function oneDrive(context: Context): Candidates {
  const { home, env } = context;
  return [
    env.OneDriveCommercial,
    env.OneDriveConsumer,
    env.OneDrive,
    ...cloudStorage(context, /^OneDrive/),
    ...named(home, /^OneDrive(?: - .+)?$/),
  ];
}

/** Only the folders inside a drive can be written to, and their names are translated. */
function googleDrive(context: Context): Candidates {
  const letters = context.platform === "win32" ? [..."DEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `${letter}:\\`) : [];
  const drives = [
    ...cloudStorage(context, /^GoogleDrive/),
    ...letters.filter((drive) => named(drive, /^\.shortcut-targets-by-id$/).length > 0),
  ];
  return [...drives.flatMap((drive) => named(drive, /^[^.$]/)), ...named(context.home, /^(?:Google ?Drive|My Drive)$/)];
}

const iCloud = ({ home }: Context): Candidates => [
  join(home, "Library", "Mobile Documents", "com~apple~CloudDocs"),
  join(home, "iCloudDrive"),
];

async function syncthing(context: Context): Promise<Candidates> {
  const { home, env } = context;
  const configs = [
    ...under(
      [env.XDG_STATE_HOME || join(home, ".local", "state"), env.XDG_CONFIG_HOME || join(home, ".config")],
      "syncthing",
      "config.xml",
    ),
    ...under([join(home, "Library", "Application Support"), env.LOCALAPPDATA], "Syncthing", "config.xml"),
  ];
  const { decodeXML } = await import("entities");
  // The template for new folders has an empty id.
  const shared = configs.flatMap((file) => [...textOf(file).matchAll(/<folder id="[^"]+"[^>]*? path="([^"]+)"/g)]);
  return [...shared.map(([, path = ""]) => typedPath(decodeXML(path), { home, cwd: home })), join(home, "Sync")];
}

/** The folders on this machine that a sync client watches, each once. */
export async function findSyncFolders(context: Context): Promise<SyncFolder[]> {
  const candidates: [SyncClient, Candidates][] = [
    ["dropbox", dropbox(context)],
    ["onedrive", oneDrive(context)],
    ["google-drive", googleDrive(context)],
    ["icloud", iCloud(context)],
    ["syncthing", await syncthing(context)],
  ];
  const found = new Map<string, SyncFolder>();
  for (const [client, roots] of candidates) {
    for (const root of roots) {
      const real = root && unlessUnreadable(() => statSync(root).isDirectory() && realpathSync(root));
      if (root && real && !found.has(real)) found.set(real, { client, label: LABELS[client], root });
    }
  }
  return [...found.values()];
}
