import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Finished, KEY } from "../../pi/support/sandbox.ts";
import { Agent } from "./agent.ts";
import type { AgentSandbox } from "./sandbox.ts";

export class Codex extends Agent {
  readonly name = "codex";
  readonly skillsDir = join(this.box.home, ".agents/skills");
  readonly configFile = join(this.box.home, ".codex/config.toml");
  protected readonly ready = /^›[\s\S]*scripted/m;

  constructor(box: AgentSandbox, { isTrusted = true, hasPlugins = false } = {}) {
    super(box);
    box.env.SCRIPTED_KEY = KEY;
    const config = `model = "scripted"
model_provider = "loopback"
chatgpt_base_url = "${box.model.url}/backend"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# Codex's sandbox can leave an empty .git in each folder that it may write to.
sandbox_workspace_write.exclude_slash_tmp = true

[features]
# The daemon would outlive the test, and the others look for a network.
daemon_auto_start = false
daemon_updates = false
api_key_model_discovery = false
apps = false
plugins = ${hasPlugins}
remote_plugin = false
unbounded_connection_retries = false

[model_providers.loopback]
name = "loopback"
base_url = "${box.model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(box.project)}]
trust_level = "${isTrusted ? "trusted" : "untrusted"}"
`;
    box.write(this.configFile, config);
  }

  /** Adds tables to the end of config.toml. */
  configure(tables: string): void {
    appendFileSync(this.configFile, `\n${tables}\n`);
  }

  /** The data that Codex's app server gives for a method such as `skills/list`. */
  async ask(method: string): Promise<any> {
    const { cwd, env } = this.box;
    const server = spawn("codex", ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: 60_000 });
    const messages = [
      { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
      { method: "initialized" },
      { id: 2, method, params: { cwds: [cwd] } },
    ];
    for (const message of messages) server.stdin.write(`${JSON.stringify(message)}\n`);
    let data: unknown;
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id !== 2) continue;
      data = result?.data;
      server.stdin.end();
    }
    return data;
  }

  run(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("exec", ...flags, prompt);
  }

  resume(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("exec", ...flags, "resume", "--last", prompt);
  }
}
