import { dirname } from "node:path";
import packageJson from "../../../package.json" with { type: "json" };
import { Package } from "../../engine/wiring/template.ts";

/** Once built, this module is a file in `dist/`. */
export const thisPackage = new Package(dirname(import.meta.dirname), packageJson.version);
