#!/usr/bin/env node
import { chunkNamed, load } from "./chunks.ts";

const { main } = load(chunkNamed("main")) as typeof import("./main.ts");
await main(process.argv.slice(2));
