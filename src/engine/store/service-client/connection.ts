import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import packageJson from "../../../../package.json" with { type: "json" };
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { exchange, type Outgoing, ownFailure, PassingFault, retrying, unreachable } from "./http.ts";
import { type Answer, type Arguments, readAnswer, type ToolName } from "./protocol.ts";
import { accessToken } from "./tokens.ts";

/** The first revision without sessions, so that any copy of the service can answer any request. */
const PROTOCOL_REVISION = "2026-07-28";

/** Calls a store service's tools. Each is safe to repeat, so a passing fault is simply tried again. */
export class Connection {
  readonly #service: URL;
  readonly #context: Context;
  #client: Client | undefined;

  constructor(service: URL, context: Context) {
    this.#service = service;
    this.#context = context;
  }

  call<Tool extends ToolName>(tool: Tool, input: Arguments<Tool>): Promise<Answer<Tool>> {
    return retrying(async () => {
      const text = await this.#ask(tool, input);
      try {
        const answer = readAnswer(tool, text, "handle" in input ? input.handle : "");
        if (answer) return answer;
      } catch (refused) {
        if (ownFailure(refused)?.code !== "store-unreachable") throw refused;
        throw new PassingFault(this.#service, "answers, but cannot use its storage");
      }
      throw this.#notUnderstood();
    }, this.#context);
  }

  async #ask(name: ToolName, input: Record<string, unknown>): Promise<string> {
    try {
      this.#client ??= await this.#connect();
      const [first] = (await this.#client.callTool({ name, arguments: input })).content;
      return first?.type === "text" ? first.text : "";
    } catch (error) {
      this.#context.signal?.throwIfAborted();
      // The library's own errors quote the service's words.
      throw ownFailure(error) ?? this.#notUnderstood();
    }
  }

  async #connect(): Promise<Client> {
    const client = new Client(
      { name: packageJson.name, version: packageJson.version },
      { versionNegotiation: { mode: { pin: PROTOCOL_REVISION } } },
    );
    const fetch = (_: unknown, outgoing: Outgoing = {}) => this.#send(outgoing);
    await client.connect(new StreamableHTTPClientTransport(this.#service, { fetch }));
    return client;
  }

  /** The only place where a token is attached, and it knows one address. */
  async #send(outgoing: Outgoing, rejected?: string): Promise<Response> {
    const token = await accessToken(this.#service, this.#context, rejected);
    const headers = new Headers(outgoing.headers);
    headers.set("authorization", `Bearer ${token}`);
    const response = await exchange(this.#service, { ...outgoing, headers }, this.#context);
    if (response.status !== 401) return response;
    if (rejected === undefined) return this.#send(outgoing, token);
    throw new Failure("not-signed-in", `${this.#service} does not accept the provider's token.`, {
      remedy: "Run `overtoyou login` again. If that does not help, the service's log tells its Operator why.",
    });
  }

  #notUnderstood(): Failure {
    return unreachable(this.#service, `does not answer at ${this.#service.pathname} as a store service does`);
  }
}
