import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure, ifMissing } from "../engine/errors.ts";
import { serviceUrl } from "../engine/store/service-client/address.ts";
import { applyChanges, folderChanges, namesUnder, readIfThere } from "../engine/wiring/changes.ts";
import { type Package, within } from "../engine/wiring/template.ts";
import { DEFAULT_PORT, SERVICE_NAME } from "./settings.ts";
import { VENDORS, type VendorName } from "./vendors.ts";

const APP = "app";
export const PROGRAM = `${APP}/overtoyou.mjs`;
export const ENV_FILE = ".env";
const BUCKET_NAME = /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/;

export interface Deployment {
  folder: string;
  vendor: string;
  url: string;
  name: string;
  bucket: string;
  /** The plugin repository, which may hold no plugin yet. */
  repository?: string | undefined;
}

export interface Written {
  files: string[];
  /** Those that were there with other content, which may be the Operator's own edits. */
  kept: string[];
}

/** Writes the folder, all or nothing, or brings one that we wrote up to date. The Operator's `.env` is never touched. */
export async function writeDeployment(deployment: Deployment, source: Package): Promise<Written> {
  const { folder, name, bucket } = deployment;
  const vendorName = deployment.vendor.trim().toLowerCase();
  if (!Object.hasOwn(VENDORS, vendorName)) throw usage(`--vendor takes ${Object.keys(VENDORS).join(", ")}.`);
  if (!SERVICE_NAME.test(name)) throw usage("--registered-name takes letters, digits, spaces, - and _.");
  if (!BUCKET_NAME.test(bucket)) throw usage("--bucket takes 3 to 63 lower-case letters, digits, dots and hyphens.");
  const url = serviceUrl(deployment.url).href;
  await refuseInsideRepository(deployment);

  const { policy, exampleUrl, region, grant } = VENDORS[vendorName as VendorName];
  const values = { url, name, bucket, region, grant, exampleUrl: exampleUrl(bucket), port: String(DEFAULT_PORT) };
  const files = await source.templates("service/common", values);
  files.set("bucket-policy.json", await source.template(`service/policies/${policy}.json.tmpl`, values));

  const present = await namesUnder(folder);
  if (!present.includes(PROGRAM) && present.some((file) => file !== ENV_FILE && !file.startsWith(".git/"))) {
    throw new Failure("output-not-empty", `${folder} holds other files.`, { remedy: "Choose a new or empty folder." });
  }
  const kept = [];
  for (const [file, content] of files) {
    const before = await readIfThere(join(folder, file));
    if (before && file !== ".env.example" && !before.equals(Buffer.from(content))) kept.push(file);
  }
  for (const file of kept) files.delete(file);
  const program = within(APP, await source.copy("dist"));
  const oldProgram = present.filter((file) => file.startsWith(`${APP}/`));
  await applyChanges(await folderChanges(folder, new Map([...files, ...program]), oldProgram));
  return { files: [...files.keys(), `${APP}/`].sort(), kept };
}

const usage = (message: string) => new Failure("usage", message);

async function refuseInsideRepository({ folder, repository }: Deployment): Promise<void> {
  const named = repository && (await realLocation(repository));
  for (let place = await realLocation(folder); ; place = dirname(place)) {
    if (place === named || (await stat(join(place, ".claude-plugin")).catch(ifMissing))) {
      throw new Failure("kit-refused", `${folder} is inside the plugin repository ${place}.`, {
        remedy: "Nothing was written. Every Teammate clones that repository, so choose a folder outside it.",
      });
    }
    if (place === dirname(place)) return;
  }
}

/** With links resolved, as far as the path exists. */
async function realLocation(path: string): Promise<string> {
  return (await realpath(path).catch(ifMissing)) ?? join(await realLocation(dirname(path)), basename(path));
}
