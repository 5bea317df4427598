import { join } from "node:path";
import type { Finished } from "../../pi/support/sandbox.ts";
import { Agent } from "./agent.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { OpenCode } from "./opencode.ts";
import type { AgentSandbox } from "./sandbox.ts";

/** Pi, which every sandbox has configured already. */
export class Pi extends Agent {
  readonly name = "pi";
  readonly skillsDir = join(this.box.home, ".pi/agent/skills");
  readonly configFile = join(this.box.home, ".pi/agent/settings.json");
  protected readonly ready = /scripted/;

  run(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("--print", prompt, ...flags);
  }

  resume(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.run(prompt, "--continue", ...flags);
  }
}

/** Each agent's driver, by the agent's name for people. */
export const DRIVERS: Record<string, new (box: AgentSandbox) => Agent> = {
  Pi,
  "Claude Code": Claude,
  Codex,
  OpenCode,
};

export function everyAgent(box: AgentSandbox): Agent[] {
  return Object.values(DRIVERS).map((Driver) => new Driver(box));
}
