import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { stripVTControlCharacters } from "node:util";
import type { ModelCall, Notice, Question, Status } from "./protocol.ts";

const HEARTBEAT_MS = 4_000;
const MISSED_HEARTBEATS_ALLOWED = 3;
const MAX_STDERR_CHARS = 300;

export interface Listener {
  notice(notice: Notice): void;
  status(status: Status): void;
  model(call: ModelCall, signal: AbortSignal): Promise<unknown>;
  confirm(question: Question, signal: AbortSignal): Promise<boolean | null>;
}

/** The process ended, so another one may do better. */
export class Crash extends Error {}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One `skillsift serve` process. It ends when its stdin closes, so it cannot outlive Pi. */
export class Server {
  ended: Error | undefined;
  /** The server says nothing unasked until a session is open. */
  listener: Listener | undefined;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, Waiter>();
  readonly #openCalls = new Map<number, AbortController>();
  #nextId = 0;
  #partialLine = "";
  #stderr = "";
  #heartbeat: NodeJS.Timeout | undefined;
  #missedHeartbeats = 0;

  constructor(binary: string) {
    const child = spawn(binary, ["serve"], { windowsHide: true });
    this.#child = child;
    child.on("error", (error) => this.end(new Error(`${binary} could not be started (${error.message})`)));
    child.on("close", (code, signal) => {
      const said = stripVTControlCharacters(this.#stderr).replace(/\s+/g, " ").trim();
      this.end(new Crash(`${binary} stopped (${signal ?? `exit code ${code}`}${said && `: ${said}`})`));
    });
    // A write to a dead process fails, and "close" says why.
    child.stdin.on("error", () => {});
    // Not readline, which also breaks lines at U+2028.
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (this.#partialLine + chunk).split("\n");
      this.#partialLine = lines.pop() ?? "";
      for (const line of lines) this.#receive(line);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.#stderr = (this.#stderr + chunk).slice(0, MAX_STDERR_CHARS);
    });
    // Only the heartbeat of an open request keeps Pi from exiting. On Bun the pipes have no `unref`, and need none.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Partial<Socket>).unref?.();
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  request(method: string, params: unknown): Promise<unknown> {
    if (this.ended) return Promise.reject(this.ended);
    const id = this.#nextId++;
    this.#send({ id, method, params });
    this.#heartbeat ??= setInterval(() => this.#beat(), HEARTBEAT_MS);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  notify(method: string, params: unknown): void {
    this.#send({ method, params });
  }

  end(cause: Error): void {
    if (this.ended) return;
    this.ended = cause;
    clearInterval(this.#heartbeat);
    this.#child.stdin.end();
    // Saves are atomic, so there is nothing to let it finish.
    this.#child.kill("SIGKILL");
    for (const call of this.#openCalls.values()) call.abort();
    for (const waiter of this.#waiting.values()) waiter.reject(cause);
  }

  #beat(): void {
    if (this.#missedHeartbeats++ < MISSED_HEARTBEATS_ALLOWED) this.#send({ id: "heartbeat", method: "ping" });
    else this.end(new Error(`${this.#child.spawnfile} does not answer`));
  }

  #send(message: object): void {
    // Rust refuses half of a surrogate pair, which cut text can hold.
    const line = JSON.stringify({ jsonrpc: "2.0", ...message }).replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (found) =>
      found.length > 2 ? "\ufffd" : found,
    );
    if (!this.ended) this.#child.stdin.write(`${line}\n`);
  }

  #receive(line: string): void {
    if (this.ended) return;
    try {
      const { id, method, params, result, error } = JSON.parse(line);
      this.#missedHeartbeats = 0;
      if (method === "notice") this.listener?.notice(params);
      else if (method === "status") this.listener?.status(params);
      else if (method === "model") void this.#answer(id, (signal) => this.listener?.model(params, signal));
      else if (method === "confirm") void this.#answer(id, (signal) => this.listener?.confirm(params, signal));
      else if (method === "cancel") this.#openCalls.get(params.id)?.abort();
      else if (id === null) this.end(new Error(error.message));
      else this.#settle(id, result, error);
    } catch {
      this.end(new Error(`${this.#child.spawnfile} does not speak skillsift's protocol`));
    }
  }

  #settle(id: number, result: unknown, error: { message: string } | undefined): void {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiter?.reject(new Error(error.message));
    else waiter?.resolve(result);
    if (this.#waiting.size === 0) {
      clearInterval(this.#heartbeat);
      this.#heartbeat = undefined;
    }
  }

  async #answer(id: number, work: (signal: AbortSignal) => Promise<unknown> | undefined): Promise<void> {
    const controller = new AbortController();
    this.#openCalls.set(id, controller);
    try {
      this.#send({ id, result: await work(controller.signal) });
    } catch (error) {
      this.#send({ id, error: { code: 1, message: error instanceof Error ? error.message : String(error) } });
    } finally {
      this.#openCalls.delete(id);
    }
  }
}
