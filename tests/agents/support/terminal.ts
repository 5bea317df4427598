import { type Sandbox, until } from "../../pi/support/sandbox.ts";
import { Terminal } from "../../pi/support/terminal.ts";

/** A terminal for agents that draw a prompt sign or a frame before what is typed. */
export class AgentTerminal extends Terminal {
  constructor(box: Sandbox, command: string[]) {
    // A running tmux server would hand on the environment of its first terminal.
    const variables = Object.entries(box.env).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${value}`,
    );
    super(box, ["env", "-i", "TERM=tmux-256color", ...variables, ...command]);
    this.tmux("resize-window", "-x", "140", "-y", "50");
  }

  /** Pastes one short line and enters it. Codex takes an Enter that follows fast typing for part of a paste. */
  override async submit(text: string): Promise<void> {
    const copies = () => this.screen().split(text).length;
    const before = copies();
    this.tmux("set-buffer", "--", text);
    this.tmux("paste-buffer", "-p");
    await until(
      () => copies() > before,
      () => `${text} in\n${this.screen()}`,
    );
    this.press("Enter");
  }
}
