// Finds what would tell a selector which skills a project's maintainers installed.
import { posix } from "node:path";
import type { Entry } from "./snapshot.ts";

const AGENT_FOLDER = /(^|[^\w.])\.(agents?|claude|codex|cursor|gemini|opencode|pi|windsurf)(\/|$)/;
const SKILL_FILE = /(^|\/)(SKILL\.md|\.?skills?-lock\.json)$/;
const SKILL_WORD = /skills?(?![a-z])/i;
/** What an installer writes between two comments, such as `<!-- autoskills:start -->` and its end. */
const GENERATED_BLOCK = /<!--\s*(\S*skill\S*)[:-]start\s*-->.*?<!--\s*\1[:-]end\s*-->/gis;

export class Traces {
  readonly #skillFolders: string[];
  readonly #picks: string[];
  readonly #installed: string[];

  constructor(entries: Map<string, Entry>, picks: string[], repository: string) {
    const skills = [...entries].flatMap(([path, { kind }]) => {
      if (posix.basename(path) === "SKILL.md") return [posix.dirname(path)];
      return kind === "link" ? [path] : [];
    });
    const inSkillFolders = skills.filter((path) => /(^|\/)skills(\/|$)/.test(path));
    this.#skillFolders = [...new Set(inSkillFolders.map((path) => path.replace(/(^|\/)skills\/.*/s, "$1skills")))];

    // A name of one word, such as `astro`, is the technology's too, and a project may share its name with its skill.
    const isTelling = (name: string) => /[- ]/.test(name) && name !== posix.basename(repository).toLowerCase();
    const telling = (names: string[]) => [...new Set(names.map((name) => name.toLowerCase()))].filter(isTelling);
    this.#picks = telling(picks);
    this.#installed = telling([...picks, ...inSkillFolders.map((path) => posix.basename(path))]);
  }

  isInPath(path: string): boolean {
    const parts = path.toLowerCase().split("/");
    return (
      AGENT_FOLDER.test(path) ||
      SKILL_FILE.test(path) ||
      this.#skillFolders.some((folder) => `${path}/`.startsWith(`${folder}/`)) ||
      parts.some((part) => this.#picks.includes(part.replace(/^\.|\.\w+$/g, "")))
    );
  }

  /** Drops generated blocks and sections about skills, and then every other line that speaks of one. */
  removedFrom(text: string): string {
    if (this.#skillFolders.length === 0 && this.#picks.length === 0) return text;
    const kept: string[] = [];
    let isInCode = false;
    let droppedDepth: number | undefined;
    for (const line of text.replace(GENERATED_BLOCK, "").split("\n")) {
      if (/^\s*(```|~~~)/.test(line)) isInCode = !isInCode;
      const depth = isInCode ? undefined : /^#+(?= )/.exec(line)?.[0].length;
      if (depth && depth <= (droppedDepth ?? depth))
        droppedDepth = depth > 1 && this.#isInLine(line) ? depth : undefined;
      if (!droppedDepth && !this.#isInLine(line)) kept.push(line);
    }
    return kept.join("\n");
  }

  #isInLine(line: string): boolean {
    const lowerCase = line.toLowerCase();
    return SKILL_WORD.test(line) || AGENT_FOLDER.test(line) || this.#installed.some((name) => lowerCase.includes(name));
  }
}
