import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure, ifMissing } from "../errors.ts";
import { decodeText } from "../text.ts";
import { type Files, namesUnder } from "./changes.ts";

export type Values = Record<string, string | boolean>;

const SECTION = /^\{\{([#^])(\w+)\}\}\n([\s\S]*?)^\{\{\/\2\}\}\n/gm;
const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

/**
 * Fills each `{{name}}`, and keeps the lines between `{{#name}}` (or `{{^name}}`) and `{{/name}}` where that is true
 * (or false). Values are not read again, so they stay text.
 */
function fill(template: string, values: Values, source: string): string {
  const lookUp = (name: string) => {
    if (Object.hasOwn(values, name)) return values[name];
    throw new Failure("kit-refused", `Nothing fills the placeholder {{${name}}} in ${source}.`, {
      remedy: "Nothing was written. Correct that template, or install overtoyou again.",
    });
  };
  const chosen = (text: string): string =>
    text.replace(SECTION, (_, sign, name, lines) => (Boolean(lookUp(name)) === (sign === "#") ? chosen(lines) : ""));
  return chosen(template.replaceAll("\r\n", "\n")).replace(PLACEHOLDER, (_, name) => String(lookUp(name)));
}

/** The package that we run from: the folder that holds `dist/` and `templates/`. */
export class Package {
  readonly root: string;
  readonly version: string;

  constructor(root: string, version: string) {
    this.root = root;
    this.version = version;
  }

  async template(name: string, values: Values): Promise<string> {
    const bytes = await readFile(join(this.root, "templates", name)).catch(ifMissing);
    if (bytes) return fill(decodeText(bytes), values, `templates/${name}`);
    throw new Failure("usage", `This copy of overtoyou has no templates/${name}. A Kit's engine has no templates.`, {
      remedy: "Run this from the overtoyou package.",
    });
  }

  /** Each template under a folder, filled, by its name there. A `.tmpl` ending, which keeps tools off it, is dropped. */
  async templates(folder: string, values: Values): Promise<Files> {
    const files: Files = new Map();
    for (const name of await namesUnder(join(this.root, "templates", folder))) {
      files.set(name.replace(/\.tmpl$/, ""), await this.template(`${folder}/${name}`, values));
    }
    return files;
  }

  async copy(folder: string): Promise<Files> {
    const files: Files = new Map();
    for (const name of await namesUnder(join(this.root, folder))) {
      files.set(name, await readFile(join(this.root, folder, name)));
    }
    return files;
  }
}

export const within = (folder: string, files: Files): Files =>
  new Map([...files].map(([name, content]) => [`${folder}/${name}`, content]));
