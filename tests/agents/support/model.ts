import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { choosing } from "../../pi/support/model.ts";
import { PROTOCOL_BY_PATH, type Protocol, type Reply } from "./protocols.ts";

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** The system and developer text. */
  system: string;
  /** Every string in the request but its tools' definitions, unescaped and joined by line breaks. */
  text: string;
  /** The tools' names. One in a namespace is `namespace.name`. */
  tools: string[];
  /** On the clock of `performance.now()`. */
  receivedAt: number;
}

/** `count` is 1 for the first request of its kind. */
export type Script = (request: ModelRequest, count: number) => Reply | Promise<Reply>;

const DONE: Reply = { text: "Done." };

/** Gives these replies in order, and "Done." after them. */
export function inOrder(...replies: Reply[]): Script {
  return () => replies.shift() ?? DONE;
}

/** A model on loopback for every agent. It records each request, and answers from the script for its kind. */
export class RecordingModel {
  /** skillsift's requests for a choice of skills. */
  readonly selections: ModelRequest[] = [];
  /** The agent's requests that offer tools, a subagent's included. */
  readonly turns: ModelRequest[] = [];
  /** The agent's requests that offer none, as for a session's title. */
  readonly asides: ModelRequest[] = [];
  onSelection: Script = () => choosing();
  onTurn: Script = () => DONE;
  onAside: Script = () => ({ text: "An aside." });
  readonly #server = createServer((incoming, response) => {
    this.#serve(incoming, response).catch((error) => {
      // An agent may be ended halfway through a request. Any other error is a fault in the test's script.
      if (!incoming.complete) return;
      refuse(response, 400, String(error));
      throw error;
    });
  });

  /** The address without `/v1`. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  start(): Promise<void> {
    return new Promise((resolve) => this.#server.listen(0, "127.0.0.1", resolve));
  }

  stop(): void {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const receivedAt = performance.now();
    const path = new URL(incoming.url ?? "", this.url).pathname;
    const protocol = PROTOCOL_BY_PATH[path];
    if (!protocol || incoming.method !== "POST") return refuse(response, 404, `Nothing is served at ${path}.`);
    const body: any = await json(incoming);
    const reply = await this.#record({ path, headers: incoming.headers, body, receivedAt, ...read(body, protocol) });
    if (reply.status) return refuse(response, reply.status, reply.text ?? "The model refused.");
    const id = crypto.randomUUID().replaceAll("-", "");
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    response.end(body.stream ? protocol.streamed(reply, id) : JSON.stringify(protocol.plain(reply, id)));
  }

  #record(request: ModelRequest): Reply | Promise<Reply> {
    if (request.system.includes('{"skills":[')) return this.onSelection(request, this.selections.push(request));
    if (request.tools.length > 0) return this.onTurn(request, this.turns.push(request));
    return this.onAside(request, this.asides.push(request));
  }
}

function read({ tools, ...body }: any, protocol: Protocol): Pick<ModelRequest, "system" | "text" | "tools"> {
  const messages = [body.messages ?? body.input ?? []].flat();
  const instructions = messages.filter(({ role }) => role === "system" || role === "developer");
  const parts = [protocol.system(body) ?? [], ...instructions.map(({ content }) => content ?? [])].flat();
  return {
    system: parts.map((part) => part.text ?? part).join("\n"),
    text: stringsIn(body).join("\n"),
    tools: (tools ?? []).flatMap(toolNames),
  };
}

function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}

function toolNames(tool: any): string[] {
  const name = tool.function?.name ?? tool.name ?? tool.type;
  return tool.tools?.map((inner: any) => `${name}.${inner.name}`) ?? [name];
}

/** All three protocols read an error from this shape. */
function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
}
