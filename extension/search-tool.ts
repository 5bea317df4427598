import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Tool } from "./protocol.ts";

/** The `skill_search` tool, which Pi holds only while some skill is hidden. */
export class SearchTool {
  readonly #pi: ExtensionAPI;
  readonly #search: (query: string) => Promise<string | undefined>;
  #registeredName: string | undefined;
  #isOffered = false;

  constructor(pi: ExtensionAPI, search: (query: string) => Promise<string | undefined>) {
    this.#pi = pi;
    this.#search = search;
  }

  /** Acts only on a change, so that it does not undo another extension's choice of tools. */
  offer(tool: Tool | null): void {
    const isWanted = tool !== null;
    if (isWanted === this.#isOffered) return;
    this.#isOffered = isWanted;
    const name = this.#registeredName;
    if (name) {
      const others = this.#pi.getActiveTools().filter((other) => other !== name);
      this.#pi.setActiveTools(isWanted ? [...others, name] : others);
      return;
    }
    if (!tool) return;
    this.#registeredName = tool.name;
    this.#pi.registerTool({
      name: tool.name,
      label: "Search skills",
      description: tool.description,
      parameters: tool.parameters as ToolDefinition["parameters"],
      execute: async (_id, params) => {
        const text = await this.#search((params as { query: string }).query);
        if (text === undefined) throw new Error("Skill search is unavailable.");
        return { content: [{ type: "text", text }], details: undefined };
      },
    });
  }
}
