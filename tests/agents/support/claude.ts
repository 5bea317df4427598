import { join } from "node:path";
import { type Finished, KEY } from "../../pi/support/sandbox.ts";
import { Agent } from "./agent.ts";
import type { AgentSandbox } from "./sandbox.ts";

export class Claude extends Agent {
  readonly name = "claude";
  readonly skillsDir = join(this.box.home, ".claude/skills");
  /** It does not exist at first. */
  readonly configFile = join(this.box.home, ".claude/settings.json");
  protected readonly ready = /^❯/m;

  constructor(box: AgentSandbox, { isTrusted = true } = {}) {
    super(box);
    Object.assign(box.env, {
      ANTHROPIC_BASE_URL: box.model.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    });
    box.write(join(box.home, ".claude.json"), {
      hasCompletedOnboarding: true,
      // Claude Code knows an approved key by its last 20 characters.
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [box.project]: { hasTrustDialogAccepted: isTrusted } },
    });
  }

  run(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.command("--print", prompt, ...flags);
  }

  resume(prompt: string, ...flags: string[]): Promise<Finished> {
    return this.run(prompt, "--continue", ...flags);
  }
}
