import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";

const NAME = "skill_search";
const PARAMETERS = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };

/** The `skill_search` tool, which Pi holds only while some skill is hidden. */
export class SearchTool {
  readonly #pi: ExtensionAPI;
  readonly #search: (query: string) => Promise<string | undefined>;
  #isRegistered = false;
  #isOffered = false;

  constructor(pi: ExtensionAPI, search: (query: string) => Promise<string | undefined>) {
    this.#pi = pi;
    this.#search = search;
  }

  /** Acts only on a change, so that it does not undo another extension's choice of tools. */
  offer(isWanted: boolean, description: string): void {
    if (isWanted === this.#isOffered) return;
    this.#isOffered = isWanted;
    if (this.#isRegistered) {
      const others = this.#pi.getActiveTools().filter((name) => name !== NAME);
      this.#pi.setActiveTools(isWanted ? [...others, NAME] : others);
      return;
    }
    this.#isRegistered = true;
    this.#pi.registerTool({
      name: NAME,
      label: "Search skills",
      description,
      parameters: PARAMETERS as ToolDefinition["parameters"],
      execute: async (_id, params) => {
        const text = await this.#search((params as { query: string }).query);
        if (text === undefined) throw new Error("Skill search is unavailable.");
        return { content: [{ type: "text", text }], details: undefined };
      },
    });
  }
}
