import { dirname } from "node:path";
import {
  type BeforeAgentStartEvent,
  type ContextWithSystemEvent,
  formatSkillsForPrompt,
  type Skill,
} from "@earendil-works/pi-coding-agent";
import type { Plan, Prompt, SkillEntry } from "./protocol.ts";

type Options = BeforeAgentStartEvent["systemPromptOptions"];
type Messages = ContextWithSystemEvent["messages"];

/** Pi renders the section from these options, so nothing else in the prompt changes. */
export function applyPlan(options: Options, { skills, section, forcedPrompt }: Plan): void {
  if (skills) options.skills = skills.map(asPiSkill);
  if (section !== null) setSection(options, section);
  if (forcedPrompt !== null) options.forceSystemPrompt = forcedPrompt;
}

/** Plain text would override what a later extension does to the list, so the section follows the list when Pi reads it. */
function setSection(options: Options, section: string): void {
  const planned = JSON.stringify(options.skills);
  let replacement: string | undefined;
  const current = (): string => {
    if (JSON.stringify(options.skills) === planned) return section;
    const list = formatSkillsForPrompt(options.skills, fileReader(options)).trim();
    return list && `${list}\n${section.slice(section.lastIndexOf("<more_skills>"))}`;
  };
  Object.defineProperty(options.sections, "skills", {
    configurable: true,
    enumerable: true,
    get: () => replacement ?? current(),
    set: (text: string) => {
      replacement = text;
    },
  });
}

/** The tool with which the model opens a skill, by Pi's own rule. */
export function fileReader({ selectedTools, hiddenTools }: Options): Prompt["reader"] {
  const readers = (["read", "bash"] as const).filter((tool) => selectedTools.includes(tool));
  return readers.find((tool) => !hiddenTools?.includes(tool)) ?? (readers.length > 0 ? "indirect" : undefined);
}

function asPiSkill({ name, description, path, scope }: SkillEntry): Skill {
  const baseDir = dirname(path);
  const sourceInfo = { path, source: "skillsift", scope, origin: "top-level" as const, baseDir };
  return { name, description, filePath: path, baseDir, sourceInfo, disableModelInvocation: false };
}

/**
 * For some models Pi appends a changed section as a patch, and the old list stays in the request.
 * Moving the latest list into the leading message takes the old one out.
 */
export function foldSkillPatches(messages: Messages): Messages | undefined {
  const patches = messages.flatMap((message, at) =>
    at > 0 && message.role === "system" && message.sections?.skills !== undefined ? [message.sections.skills] : [],
  );
  const [first, ...rest] = messages;
  if (first?.role !== "system" || patches.length === 0) return undefined;
  const { skills: _old, ...others } = first.sections ?? {};
  const latest = patches.at(-1);
  const later = rest.flatMap((message): Messages => {
    if (message.role !== "system" || message.sections?.skills === undefined) return [message];
    const { skills: _folded, ...sections } = message.sections;
    const isEmpty =
      !Object.keys(sections).length && !message.content.length && !message.toolsAdded && !message.toolsRemoved;
    return isEmpty ? [] : [{ ...message, sections }];
  });
  return [{ ...first, sections: latest ? { ...first.sections, skills: latest } : others }, ...later];
}
