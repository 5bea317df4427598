import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Request {
  body: any;
  headers: IncomingHttpHeaders;
  /** Every system message, joined. */
  system: string;
  receivedAt: number;
}

export interface Reply {
  text?: string;
  reasoning?: string;
  toolCall?: { name: string; arguments: object };
  finishReason?: string;
  promptTokens?: number;
  replyTokens?: number;
  status?: number;
  headers?: Record<string, string>;
  /** Sent as it is, instead of a completion. */
  raw?: string;
  /** The connection closes before any reply, or the stream ends before its last chunk. */
  breaks?: "at once" | "midway";
}

type Script = (request: Request, count: number) => Reply | Promise<Reply>;

export function choosing(...names: string[]): Reply {
  return { text: JSON.stringify({ skills: names.map((name) => ({ name, why: `Fits ${name}` })) }) };
}

export function never(): Promise<Reply> {
  return new Promise(() => {});
}

export function textOf(content: any): string {
  return typeof content === "string" ? content : (content ?? []).map((part: any) => part.text ?? "").join("");
}

function made(request: Request | undefined): Request {
  if (!request) throw new Error("no such request was made");
  return request;
}

/** The names in a request's skills section. */
export function listed(request: Request | undefined): string[] {
  return [...made(request).system.matchAll(/<name>(.*?)<\/name>/g)].map((found) => found[1] as string).sort();
}

/** The text of a request's skills section. */
export function section(request: Request | undefined): string {
  const found = made(request).system.match(/<skills>[\s\S]*<\/skills>/);
  if (!found) throw new Error("the request has no skills section");
  return found[0];
}

/** The skills that a request names without describing them, each with the path that a model would make of that. */
export function namedPaths(request: Request | undefined): Map<string, string> {
  const lines = [...section(request).matchAll(/^(.*)\/NAME\/SKILL\.md: (.*)$/gm)];
  const entries = lines.flatMap(([, folder, names = ""]) =>
    names.split(" ").map((name) => [name, `${folder}/${name}/SKILL.md`] as const),
  );
  return new Map(entries);
}

export function named(request: Request | undefined): string[] {
  return [...namedPaths(request).keys()].sort();
}

/** The text of a request's last message, such as a tool's result. */
export function lastText(request: Request | undefined): string {
  return textOf(made(request).body.messages.at(-1).content);
}

/** Reads the file that a prompt names with `read PATH`, and answers any other message in words. */
export function readingOnRequest(request: Request): Reply {
  const said = request.body.messages.slice(-2).filter(({ role }: any) => role === "user");
  const path = said.map(({ content }: any) => textOf(content).match(/^read (.*)$/)?.[1]).find(Boolean);
  const isAnswered = request.body.messages.at(-1).role === "tool";
  return path && !isAnswered ? { toolCall: { name: "read", arguments: { path } } } : { text: "Done." };
}

/** A streaming OpenAI-compatible server on loopback that tells selection requests from the agent's. */
export class ScriptedModel {
  readonly selections: Request[] = [];
  readonly turns: Request[] = [];
  onSelection: Script = () => choosing();
  onTurn: Script = () => ({ text: "Done." });
  readonly #server: Server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const systems = body.messages.filter(({ role }: any) => role === "system" || role === "developer");
    const system = systems.map(({ content }: any) => textOf(content)).join("\n");
    const seen = { body, headers: request.headers, system, receivedAt: performance.now() };
    const isSelection = system.includes('{"skills":[');
    const count = (isSelection ? this.selections : this.turns).push(seen);
    send(response, await (isSelection ? this.onSelection : this.onTurn)(seen, count));
  });

  /** One of the agent's requests, which must have been made. A negative position counts from the last. */
  turn(position: number): Request {
    return made(this.turns.at(position));
  }

  /** The same for a selection request. */
  selection(position: number): Request {
    return made(this.selections.at(position));
  }

  async start(): Promise<string> {
    await new Promise<void>((resolve) => this.#server.listen(0, "127.0.0.1", resolve));
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.#server.closeAllConnections();
    this.#server.close();
  }
}

function send(response: ServerResponse, reply: Reply): void {
  if (reply.breaks === "at once") {
    response.destroy();
    return;
  }
  if (reply.raw !== undefined) {
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers }).end(reply.raw);
    return;
  }
  const call = reply.toolCall && { name: reply.toolCall.name, arguments: JSON.stringify(reply.toolCall.arguments) };
  const delta = {
    role: "assistant",
    content: reply.text,
    reasoning: reply.reasoning,
    tool_calls: call && [{ index: 0, id: "call_1", type: "function", function: call }],
  };
  const usage = { prompt_tokens: reply.promptTokens, completion_tokens: reply.replyTokens };
  const chunks = [
    { choices: [{ index: 0, delta }] },
    { choices: [{ index: 0, delta: {}, finish_reason: reply.finishReason ?? (call ? "tool_calls" : "stop") }], usage },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  const events = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
  response.end(reply.breaks === "midway" ? events[0] : `${events.join("")}data: [DONE]\n\n`);
}
