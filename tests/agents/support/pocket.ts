import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import type { AssistantMessage, Message } from "@earendil-works/pi-ai";
import { createModels } from "@earendil-works/pi-ai/models";
import { fauxAssistantMessage, fauxProvider } from "@earendil-works/pi-ai/providers/faux";
import {
  createRegistry,
  defineExtension,
  defineTool,
  Harness,
  MemoryStorage,
  section,
} from "@earendil-works/pi-durable";
import type { Command, Host, Web } from "../../../adapters/pocket/host.d.ts";

/** Real pi-durable with its faux provider, under a stand-in for Pocket's host, skills section and read tool. */
export class StandInPocket {
  readonly selections: Message[][] = [];
  readonly turns: Message[][] = [];
  readonly notices: string[] = [];
  readonly commands = new Map<string, Command>();
  /** The answers to turns, in order. "Done." follows them. */
  readonly answers: AssistantMessage[] = [];
  choice: AssistantMessage = fauxAssistantMessage('{"skills":[{"name":"rust-style","why":"Rust"}]}');
  readonly #faux = fauxProvider();
  readonly #registry = createRegistry();
  #harness!: Harness;

  /** Loads the drop-in from the data folder. `ownSection` is the list that Pocket alone would send. */
  static async start(dataDir: string, ownSection: string): Promise<StandInPocket> {
    const pocket = new StandInPocket();
    const read = defineTool({
      name: "read",
      description: "Read a file.",
      parameters: { type: "object", properties: { path: { type: "string" } } },
      execute: async (args: any) => ({ output: [{ type: "text" as const, text: readFileSync(args.path, "utf8") }] }),
    });
    const sections = [section("skills", () => ownSection, { tag: false }), section("environment", () => "Linux")];
    pocket.#registry.install(defineExtension({ name: "pocket-prompt", sections, tools: [read] }));
    const host: Host = { dataDir, notice: (_level, message) => pocket.notices.push(message) };
    const web: Web = { command: (name, command) => pocket.commands.set(name, command) };
    const dropIn = await import(pathToFileURL(join(dataDir, "extensions/skillsift.ts")).href);
    pocket.#registry.install(dropIn.default(host, web));

    const models = createModels();
    models.setProvider(pocket.#faux.provider);
    pocket.#faux.setResponses(Array(100).fill(({ messages }: { messages: Message[] }) => pocket.#answer(messages)));
    // pi-durable takes its types from an older copy of pi-ai.
    const options = { models: models as any, registry: pocket.#registry };
    pocket.#harness = await Harness.open(new MemoryStorage(), options, context);
    return pocket;
  }

  async open(cwd: string) {
    const { provider, id: modelId } = this.#faux.getModel();
    const conversation = await this.#harness.root(context, { agent: { model: { provider, modelId }, cwd } });
    return {
      /** Gives the last request of the turn. */
      say: async (content: string): Promise<Message[]> => {
        await (await conversation.submit({ type: "input", content }, context)).wait(context);
        return this.turns.at(-1) ?? [];
      },
      command: async (name: string, args = ""): Promise<string | undefined> => {
        const about = { conversationId: conversation.id, cwd, signal: new AbortController().signal };
        return (await this.commands.get(name)?.handler(args, about))?.output;
      },
    };
  }

  stop(): Promise<void> {
    return this.#harness.close(context);
  }

  #answer(messages: Message[]): AssistantMessage {
    const isSelection = JSON.stringify(messages[0]).includes(String.raw`{\"skills\":[`);
    (isSelection ? this.selections : this.turns).push(messages);
    return isSelection ? this.choice : (this.answers.shift() ?? fauxAssistantMessage("Done."));
  }
}
