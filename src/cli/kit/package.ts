import { fileURLToPath } from "node:url";
import packageJson from "../../../package.json" with { type: "json" };
import { Package } from "../../engine/wiring/template.ts";

/** Once built, this module is a file in `dist/`. */
export const thisPackage = new Package(fileURLToPath(new URL("..", import.meta.url)), packageJson.version);
