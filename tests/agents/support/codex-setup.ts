import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Codex } from "./codex.ts";
import type { ModelRequest } from "./model.ts";
import { AgentSandbox } from "./sandbox.ts";

/** Codex with the usual four skills. `setUp` installs skillsift in it, and gives the changes that were made. */
export async function withCodex(test: TestContext, options?: ConstructorParameters<typeof Codex>[1]) {
  const box = await AgentSandbox.create(test);
  const codex = new Codex(box, options);
  box.library(codex.skillsDir);
  const setUp = async (...flags: string[]): Promise<string[]> => {
    const { code, stdout, stderr } = await box.cli("setup", "codex", "--json", ...flags);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout).agents[0].changes;
  };
  return { box, codex, setUp };
}

export function listsIn(request: ModelRequest | undefined): string[] {
  assert.ok(request, "no request was made");
  return request.system.match(/<skills_instructions>[\s\S]*?<\/skills_instructions>/g) ?? [];
}

export function onlyListIn(request: ModelRequest | undefined): string {
  const lists = listsIn(request);
  assert.equal(lists.length, 1, lists.join("\n"));
  return lists.join("");
}
