import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../tests/agents/support/agent.ts";
import type { ModelRequest } from "../tests/agents/support/model.ts";
import { AgentSandbox } from "../tests/agents/support/sandbox.ts";
import { writeLibrary } from "./inputs.ts";

export const PROMPT = "Why does the checkout page load so slowly?";

export interface Inputs {
  seeds: Map<string, string>;
  project: string;
}

/** Someone with one agent, a project and a library in the agent's own folder. */
export class User {
  readonly box: AgentSandbox;
  readonly agent: Agent;

  private constructor(box: AgentSandbox, agent: Agent) {
    this.box = box;
    this.agent = agent;
  }

  static async create(Driver: new (box: AgentSandbox) => Agent, inputs: Inputs, size: number): Promise<User> {
    const box = await AgentSandbox.create();
    for (const sample of ["Cargo.toml", "src"]) rmSync(join(box.project, sample), { recursive: true });
    cpSync(inputs.project, box.project, { recursive: true, filter: (path) => !path.endsWith("/.git") });
    const user = new User(box, new Driver(box));
    writeLibrary(user.agent.skillsDir, inputs.seeds, size);
    return user;
  }

  /** Installs skillsift, and saves the local ranker's selection. Gives the skills that are listed. */
  async setUp(): Promise<{ name: string; description: string }[]> {
    this.box.settings({ selector: "local" });
    await this.#skillsift("setup");
    await this.#skillsift("select");
    const { skills } = JSON.parse(await this.#skillsift("list", "--json"));
    return skills.filter((skill: { selected: boolean }) => skill.selected);
  }

  /** One headless session: its first request, and how long that took to come. */
  async start(): Promise<{ request: ModelRequest; milliseconds: number }> {
    const started = performance.now();
    const { stderr } = await this.agent.run(PROMPT);
    const [request] = this.box.model.turns.splice(0);
    if (!request) throw new Error(`${this.agent.name} sent no request: ${stderr}`);
    return { request, milliseconds: request.receivedAt - started };
  }

  async #skillsift(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.box.cli(...args, "--agent", this.agent.name);
    if (code !== 0) throw new Error(`skillsift ${args.join(" ")}: ${stderr}`);
    return stdout;
  }
}
