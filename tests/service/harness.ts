// The real parts on loopback: SeaweedFS, an OpenID provider, and copies of the built service behind a balancer.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { createContext } from "../../src/engine/context.ts";
import { openServiceStore } from "../../src/engine/store/service-client/store.ts";
import { offerOf } from "../../src/engine/store/service-client/transfer.ts";
import { Bucket } from "../../src/service/bucket.ts";
import { serviceSettings } from "../../src/service/settings.ts";
import { makeDraft, openerUnder } from "../support/bundles.ts";
import { ENTRY, sandbox } from "../support/sandbox.ts";
import { end, requireLoopbackOnly } from "./rig/processes.ts";
import { addressOf, startProvider } from "./rig/provider.ts";
import { startProxy } from "./rig/proxy.ts";
import { startStorage } from "./rig/storage.ts";

export { addressOf };

export async function startRig({ name = "Team hand-offs", copies: count = 2 } = {}) {
  requireLoopbackOnly();
  const endings = [];
  const space = sandbox((ending) => endings.push(ending));
  const owned = (part) => {
    endings.unshift(part.stop);
    return part;
  };
  async function stop() {
    for (const ending of endings.splice(0)) await ending();
  }

  try {
    const storage = owned(await startStorage(space.folder("storage")));
    const provider = owned(await startProvider());
    /** Those that the balancer takes in turn. It goes on trying one that has died. */
    const copies = [];
    let turn = 0;
    const balancer = owned(await startProxy(() => copies[turn++ % copies.length].listening));
    const url = `${balancer.origin}/mcp`;
    const variables = {
      OVERTOYOU_SERVICE_URL: url,
      OVERTOYOU_SERVICE_NAME: name,
      OVERTOYOU_RATE_LIMIT: "1000000",
      ...provider.variables,
      ...storage.variables,
    };

    /** One more process of `overtoyou serve`. The balancer knows it only if it is put in `copies`. */
    async function startCopy(changed = {}) {
      const env = { HOME: space.folder("service"), ...variables, ...changed };
      const child = spawn(process.execPath, [ENTRY, "serve", "--port", "0", "--json"], { env });
      const copy = owned({ child, log: [], stop: (signal) => end(child, signal) });
      createInterface(child.stderr).on("line", (line) => copy.log.push(line));
      const { value } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
      const result = JSON.parse(value ?? "{}");
      if (!result.ok) throw new Error(result.error?.message ?? copy.log.join("\n"));
      return Object.assign(copy, { listening: result.listening, url: `${result.listening}/mcp` });
    }
    copies.push(...(await Promise.all(Array.from({ length: count }, () => startCopy()))));

    const token = (person, options) => provider.token(person, { audience: url, ...options });
    const post = (bearer, body, at = url) => postJson(at, bearer, body);

    /** Plays an agent whose host holds the token. Gives the tool's answer, or its `{ error }`. */
    async function callTool(bearer, tool, input = {}, at = url) {
      const response = await post(
        bearer,
        { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: input } },
        at,
      );
      if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`);
      const { text } = JSON.parse(/^data: (.*)$/m.exec(await response.text())[1]).result.content[0];
      return text.startsWith("{") ? JSON.parse(text) : { error: { message: text } };
    }

    /** The store as one person's engine sees it. */
    async function storeFor(person, tokenOptions) {
      const env = { OVERTOYOU_TOKEN: await token(person, tokenOptions) };
      return openServiceStore(url, createContext({ env, home: space.folder("people", person) }));
    }

    const context = createContext({ env: {}, home: space.root });
    /** New content each time, for these readers. */
    const draft = (readers = [], fields = {}) => {
      const audience = { readers: readers.map(addressOf), acceptKeys: false };
      return makeDraft(space.folder("drafts"), { files: { "artifacts/note.txt": randomUUID() }, audience, ...fields });
    };
    const offer = (given) => offerOf(given, context);
    const open = (store, handle) => store.fetch(handle, openerUnder(space.folder("opened")));

    const bucket = new Bucket(serviceSettings(variables).bucket, context);
    const parts = { storage, bucket, provider, balancer, copies, variables };
    return { name, url, ...parts, startCopy, token, post, callTool, storeFor, draft, offer, open, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

const postJson = (url, bearer, body) =>
  fetch(url, {
    method: "POST",
    headers: {
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify(body),
  });
