import type { ExtensionAPI, Skill } from "@earendil-works/pi-coding-agent";
import type { SkillEntry } from "./protocol.ts";

/** Pi's skills before any run, when only its commands show them. */
export function fromCommands(pi: ExtensionAPI): SkillEntry[] {
  const commands = pi.getCommands().filter((command) => command.source === "skill");
  return commands.map(({ name, description = "", sourceInfo: { path, scope } }) => ({
    name: name.slice("skill:".length),
    description,
    path,
    scope,
  }));
}

export function fromRun(skills: Skill[]): SkillEntry[] {
  return skills.map(({ name, description, filePath, sourceInfo }) => ({
    name,
    description,
    path: filePath,
    scope: sourceInfo?.scope ?? "temporary",
  }));
}

export function haveSamePaths(a: SkillEntry[], b: SkillEntry[]): boolean {
  return a.length === b.length && a.every(({ path }, at) => path === b[at]?.path);
}
