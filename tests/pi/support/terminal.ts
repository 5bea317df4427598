import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Sandbox, until } from "./sandbox.ts";

/** A command in a real 80x24 terminal, on a tmux server of its own. */
export class Terminal {
  static #count = 0;
  readonly #box: Sandbox;
  readonly #socket: string;

  constructor(box: Sandbox, command: string[]) {
    this.#box = box;
    this.#socket = join(box.root, `tmux-${Terminal.#count++}`);
    const config = box.write(
      join(box.root, "tmux.conf"),
      "set -g status off\nset -g extended-keys on\nset -s escape-time 0\n",
    );
    this.tmux("-f", config, "new-session", "-d", "-x", "80", "-y", "24", ...command);
    const group = this.tmux("display-message", "-p", "#{pane_pid}").trim();
    // tmux ends with its only pane.
    box.onDispose(() => spawnSync("kill", ["-KILL", "--", `-${group}`]));
  }

  tmux(...args: string[]): string {
    const env = { ...this.#box.env, PATH: `${this.#box.env.PATH}:${process.env.PATH}` };
    return execFileSync("tmux", ["-u", "-S", this.#socket, ...args], { env, cwd: this.#box.cwd, encoding: "utf8" });
  }

  screen(): string {
    return this.tmux("capture-pane", "-p");
  }

  shows(pattern: RegExp): Promise<string> {
    const matching = (): string | undefined => [this.screen()].find((screen) => pattern.test(screen));
    return until(matching, () => `${pattern} in\n${this.screen()}`);
  }

  type(text: string): void {
    this.tmux("send-keys", "-l", "--", text);
  }

  async submit(text: string): Promise<void> {
    this.type(text);
    await this.shows(new RegExp(`^ ?${text}`, "m"));
    this.press("Enter");
  }

  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }
}
