import { join } from "node:path";
import { type Finished, KEY } from "../../pi/support/sandbox.ts";
import { Agent } from "./agent.ts";
import type { AgentSandbox } from "./sandbox.ts";

export class OpenCode extends Agent {
  readonly name = "opencode";
  readonly skillsDir = join(this.box.home, ".config/opencode/skills");
  readonly configFile = join(this.box.home, ".config/opencode/opencode.json");
  protected readonly ready = /scripted loopback/i;

  /** `config` is laid over the top level of opencode.json. */
  constructor(box: AgentSandbox, config: object = {}) {
    super(box);
    Object.assign(box.env, {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // With a plugin present, OpenCode would wait minutes for an npm install.
      npm_config_offline: "true",
    });
    const loopback = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${box.model.url}/v1`, apiKey: KEY },
      models: { scripted: { limit: { context: 1_000_000, output: 8_000 } } },
    };
    box.write(this.configFile, {
      // OpenCode rewrites a file that lacks this key.
      $schema: "https://opencode.ai/config.json",
      model: "loopback/scripted",
      provider: { loopback },
      enabled_providers: ["loopback"],
      share: "disabled",
      ...config,
    });
  }

  /** A title spares the request that would name the session. */
  run(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("run", prompt, "--title", "Test", ...flags);
  }

  resume(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("run", prompt, "--continue", ...flags);
  }
}
