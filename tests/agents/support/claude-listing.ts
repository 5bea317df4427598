import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { choosing } from "../../pi/support/model.ts";
import { Claude } from "./claude.ts";
import type { ModelRequest } from "./model.ts";
import type { Reply } from "./protocols.ts";
import { AgentSandbox } from "./sandbox.ts";

export const SEARCH = "mcp__skillsift__skill_search";
export const RUST_STYLE = "- rust-style: Idiomatic Rust, with ownership, errors and traits.";

/** Claude Code with skillsift set up, four skills, and a model that chooses `rust-style`. */
export async function withSkillsift(t: TestContext): Promise<{ box: AgentSandbox; claude: Claude }> {
  const box = await AgentSandbox.create(t);
  const claude = new Claude(box);
  box.library(claude.skillsDir);
  box.model.onSelection = () => choosing("rust-style");
  const { code, stdout, stderr } = await box.cli("setup", "claude");
  assert.equal(code, 0, stdout + stderr);
  return { box, claude };
}

export function call(name: string, input: object): Reply {
  return { toolCall: { name, arguments: input } };
}

/** Every skill listing in a request, each up to its first blank line. */
export function listings(request: ModelRequest | undefined): string[] {
  const pattern =
    /The following skills are available for use with the Skill tool:\n\n(.*?)(?:\n\n|\n<\/system-reminder>|$)/gs;
  const parts = request?.body.messages.flatMap(({ content }: any) => content) ?? [];
  const text = parts.map((part: any) => (typeof part === "string" ? part : part.text)).join("\n\n");
  return [...text.matchAll(pattern)].map(([, entries]) => entries ?? "");
}

/** The names of a listing's entries. */
export function entries(listing = ""): string[] {
  return [...listing.matchAll(/^- (\S+?)(?: \(\S+\))?(?:: |$)/gm)].map(([, name]) => name ?? "");
}

/** What the latest tool call gave the model. */
export function toolResult(request: ModelRequest | undefined): string {
  const parts = request?.body.messages.flatMap(({ content }: any) => content);
  return JSON.stringify(parts.findLast((part: any) => part.type === "tool_result"));
}
