import type { Finished } from "../../pi/support/sandbox.ts";
import type { AgentSandbox } from "./sandbox.ts";
import type { AgentTerminal } from "./terminal.ts";

/** A real agent in a sandbox. Constructing one points it at the sandbox's model, past its onboarding. */
export abstract class Agent {
  /** Its command, which is also skillsift's name for it. */
  abstract readonly name: string;
  /** The person's own skills folder. */
  abstract readonly skillsDir: string;
  abstract readonly configFile: string;
  /** What the screen shows once the agent takes a prompt. */
  protected abstract readonly ready: RegExp;
  protected readonly box: AgentSandbox;

  constructor(box: AgentSandbox) {
    this.box = box;
  }

  /** One headless prompt in a new session. */
  abstract run(prompt: string, ...flags: string[]): Promise<Finished>;

  /** One headless prompt in the latest session. */
  abstract resume(prompt: string, ...flags: string[]): Promise<Finished>;

  command(...args: string[]): Promise<Finished> {
    return this.box.run([this.name, ...args]);
  }

  async tui(...flags: string[]): Promise<AgentTerminal> {
    const terminal = this.box.terminal([this.name, ...flags]);
    await terminal.shows(this.ready);
    return terminal;
  }
}
