import assert from "node:assert/strict";
import { test } from "node:test";
import { Claude } from "./support/claude.ts";
import { Codex } from "./support/codex.ts";
import { inOrder } from "./support/model.ts";
import { OpenCode } from "./support/opencode.ts";
import { AgentSandbox } from "./support/sandbox.ts";

const AGENTS = [
  { Driver: Claude, toolCall: { name: "Skill", arguments: { skill: "sourdough" } } },
  { Driver: Codex, toolCall: { name: "exec_command", arguments: { cmd: "cat ~/.agents/skills/sourdough/SKILL.md" } } },
  { Driver: OpenCode, toolCall: { name: "skill", arguments: { name: "sourdough" } } },
];

for (const { Driver, toolCall } of AGENTS) {
  test(`${Driver.name} alone lists every skill, and opens one`, async (t) => {
    const box = await AgentSandbox.create(t);
    const agent = new Driver(box);
    const names = box.library(agent.skillsDir);
    box.model.onTurn = inOrder({ toolCall }, { text: "Baked." });

    const { code, stdout, stderr } = await agent.run("Hello");

    assert.equal(code, 0, stderr);
    assert.match(stdout, /Baked\./);
    const [first, second] = box.model.turns;
    for (const name of names) assert.ok(first?.text.includes(name), name);
    assert.ok(first?.tools.includes(toolCall.name));
    assert.match(second?.text ?? "", /Instructions of sourdough/);
  });
}

test("there is no sandbox outside scripts/loopback-only", async (t) => {
  const { env } = process;
  t.after(() => Object.assign(process, { env }));
  process.env = { ...env, LOOPBACK_ONLY: undefined };

  await assert.rejects(AgentSandbox.create(t), /Put scripts\/loopback-only before/);
});
