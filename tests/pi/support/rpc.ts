import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { type Sandbox, until } from "./sandbox.ts";

/** Pi in RPC mode. */
export class RpcSession {
  readonly events: any[] = [];
  readonly child: ChildProcessWithoutNullStreams;
  /** Answers Pi's dialogs; nothing cancels. */
  onDialog: (dialog: any) => string | undefined = () => undefined;
  #nextId = 0;

  constructor(box: Sandbox, ...args: string[]) {
    this.child = box.spawn(box.piCommand("--mode", "rpc", ...args));
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const event = JSON.parse(line);
      this.events.push(event);
      if (event.method !== "select" && event.method !== "input") return;
      const value = this.onDialog(event);
      this.#send({
        type: "extension_ui_response",
        id: event.id,
        ...(value === undefined ? { cancelled: true } : { value }),
      });
    });
  }

  get notices(): string[] {
    return this.events.filter(({ method }) => method === "notify").map(({ message }) => message);
  }

  get statuses(): string[] {
    return this.events.filter(({ method }) => method === "setStatus").map(({ statusText }) => statusText);
  }

  notice(pattern: RegExp): Promise<string> {
    return this.#until(() => this.notices.find((notice) => pattern.test(notice)));
  }

  status(pattern: RegExp): Promise<string> {
    return this.#until(() => this.statuses.slice(-1).find((status) => pattern.test(status)));
  }

  /** Waits until no selection or background check is running. A status ends in an ellipsis while one is. */
  idle(): Promise<string> {
    return this.status(/[^…]$/);
  }

  async request(command: object): Promise<any> {
    const id = `request-${this.#nextId++}`;
    this.#send({ id, ...command });
    return this.#until(() => this.events.find((event) => event.id === id));
  }

  async prompt(message: string): Promise<void> {
    const from = this.events.length;
    await this.request({ type: "prompt", message });
    await this.#until(() => this.events.slice(from).some(({ type }) => type === "agent_settled"));
  }

  /** Runs `/skills …`, and gives its last notice. */
  async skills(args: string): Promise<string> {
    await this.request({ type: "prompt", message: `/skills ${args}`.trim() });
    return this.notices.at(-1) ?? "";
  }

  /** The process id of `skillsift serve`, if just one runs. */
  serverPid(): number | undefined {
    const found = spawnSync("pgrep", ["-P", String(this.child.pid), "skillsift"], { encoding: "utf8" });
    return Number(found.stdout) || undefined;
  }

  /** The same, where the server must be running. */
  runningServer(): number {
    return this.serverPid() ?? assert.fail("no server is running");
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.#until(() => this.child.exitCode !== null);
  }

  #until<T>(probe: () => T): Promise<NonNullable<T>> {
    return until(probe, () => `${probe}\n${[...this.statuses, ...this.notices].join("\n")}`);
  }

  #send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
