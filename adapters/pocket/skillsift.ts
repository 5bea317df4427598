/** Lists only the skills that fit a session's project, and lets Pi search the others. `skillsift setup` wrote this file. */
import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import type { Message, UserMessage } from "@earendil-works/pi-ai";
import {
  type ConversationId,
  defineExtension,
  defineTool,
  GenerationTask,
  type HookApi,
  hook,
  ToolTask,
  wrapSection,
} from "@earendil-works/pi-durable";
import { failure, SEARCH_TOOL, send } from "../bridge.ts";
import type { Ask, Event, Reply, Response } from "../protocol.d.ts";
import type { Command, Host, Web } from "./host.d.ts";

/** It keeps the section's place in the prompt until the choice is made. */
const PLACEHOLDER = "<skills>\n</skills>";

/** Those that change something are the owner's, since they write the owner's files. */
const COMMANDS: [name: string, scope: Command["scope"], description: string, args?: string][] = [
  ["list", "conversation", "Show the listed skills", "[--all]"],
  ["search", "conversation", "Search all skills", "words"],
  ["why", "conversation", "Say why a skill is listed or hidden", "name"],
  ["add", "global", "List skills in this project", "name… [--private|--global]"],
  ["remove", "global", "Switch skills off in this project", "name… [--private|--global]"],
  ["forget", "global", "Undo an add or a remove", "name… [--global]"],
  ["reset", "global", "Choose this project's skills again"],
  ["off", "global", "Use Pocket's own list in this project"],
  ["on", "global", "Undo /skillsift-off"],
];

interface Conversation {
  cwd: string;
  model?: { provider: string; modelId: string };
  /** Only a hook is given these. */
  models?: HookApi["models"];
  /** Pocket's own list, while the section waits for a choice. */
  waiting?: string;
  hasCaughtUp?: boolean;
  /** By the time of the message that earned each. A hint is sent again with its message, to keep the prompt cached. */
  hints: Map<number, string | null | undefined>;
}

async function askModel({ model, models }: Conversation, ask: Ask, signal: AbortSignal): Promise<Reply> {
  const found = model && models?.getModel(model.provider, model.modelId);
  if (!found || !models) return { error: "The session's model is not available" };
  const request = {
    systemPrompt: ask.system,
    messages: [{ role: "user" as const, content: ask.user, timestamp: Date.now() }],
  };
  const options = { maxTokens: ask.maxTokens, signal, sessionId: randomUUID(), cacheRetention: "none" as const };
  const { content, errorMessage } = await models.completeSimple(found, request, options);
  return errorMessage ? { error: errorMessage } : { text: textOf(content) };
}

function textOf(content: string | readonly { type: string; text?: string }[]): string {
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
}

function withHint(message: UserMessage, text: string): UserMessage {
  const { content } = message;
  const parts = typeof content === "string" ? [{ type: "text" as const, text: content }] : content;
  return { ...message, content: [...parts, { type: "text", text }] };
}

export default function createSkillsift(host: Host, web: Web) {
  const conversations = new Map<ConversationId, Conversation>();
  const told = new Set<string>();

  function meet(id: ConversationId, cwd: string): Conversation {
    const conversation = Object.assign(conversations.get(id) ?? { hints: new Map() }, { cwd });
    conversations.set(id, conversation);
    return conversation;
  }

  /** With a signal it also runs the model calls that the event needs. It never throws. */
  async function report(id: ConversationId, event: Event, stop?: AbortSignal): Promise<Response | undefined> {
    const conversation = conversations.get(id);
    // A remote workspace has none of this machine's skills.
    if (!conversation || !isAbsolute(conversation.cwd)) return;
    const tell = ({ level, text }: Response["notices"][number]) => {
      if (!told.has(`${id} ${text}`) && told.add(`${id} ${text}`)) host.notice(level, text, id);
    };
    const about = { cwd: conversation.cwd, session: `${host.dataDir} ${id}`, model: conversation.model?.modelId };
    try {
      const response = await send(
        { ...event, ...about },
        stop && ((ask, timeUp) => askModel(conversation, ask, AbortSignal.any([stop, timeUp]))),
      );
      response.notices.forEach(tell);
      return response;
    } catch (error) {
      tell({ level: "warning", text: failure(error) });
    }
  }

  const section = wrapSection("skills", (own) => ({
    ...own,
    async render(input, context) {
      const original = await own.render(input, context);
      const { cwd = process.cwd(), model, tools } = input.agent;
      // An agent that was not given the search tool could not reach the skills that only a search finds.
      if (!tools.some(({ name }) => name === SEARCH_TOOL.name)) {
        conversations.delete(input.conversationId);
        return original;
      }
      const conversation = meet(input.conversationId, isAbsolute(cwd) ? (input.env?.cwd ?? cwd) : cwd);
      conversation.model = model;
      const response = await report(input.conversationId, { event: "list", original: original ?? "" });
      conversation.waiting = response?.ask ? (original ?? "") : undefined;
      return response?.ask ? PLACEHOLDER : (response?.text ?? original) || undefined;
    },
  }));

  // A section cannot call a model. This hook can, but runs after the sections, so it completes the request itself.
  const request = hook(GenerationTask, {
    async beforeRequest({ messages }, { conversationId: id, models }, context) {
      const conversation = conversations.get(id);
      if (!conversation) return;
      const { waiting: original, hints } = Object.assign(conversation, { models });
      const never = new AbortController().signal;
      const chosen =
        original === undefined
          ? undefined
          : await report(id, { event: "list", original }, context.abortSignal ?? never);
      const skills = chosen?.text ?? original;
      if (!conversation.hasCaughtUp) void report(id, { event: "catchUp" }, never);
      conversation.hasCaughtUp = true;

      const latest = messages.findLast((message) => message.role !== "system");
      if (latest?.role === "user" && !hints.has(latest.timestamp)) {
        hints.set(latest.timestamp, (await report(id, { event: "prompt", text: textOf(latest.content) }))?.text);
      }
      const complete = (message: Message): Message => {
        if (message.role === "system" && message.sections?.skills === PLACEHOLDER && skills) {
          return { ...message, sections: { ...message.sections, skills } };
        }
        const hint = hints.get(message.timestamp);
        return message.role === "user" && hint ? withHint(message, hint) : message;
      };
      return { messages: messages.map(complete) };
    },
  });

  const usage = hook(ToolTask, {
    async afterTool({ name, arguments: args }, result, { conversationId }) {
      const path = name === "read" && String(args.path).endsWith(".md") ? String(args.path) : undefined;
      const command = name === "bash" && String(args.command).includes("SKILL.md") ? String(args.command) : undefined;
      if (result.isError || (!path && !command)) return;
      const text = (await report(conversationId, { event: "used", path, command }))?.text;
      return text && result.output ? { ...result, output: [...result.output, { type: "text", text }] } : undefined;
    },
  });

  const search = defineTool({
    ...SEARCH_TOOL,
    replay: "safe",
    async execute(args, api, context) {
      const { conversationId: id } = api;
      if (!conversations.has(id)) meet(id, (await api.agent(context)).cwd ?? process.cwd());
      const found = await report(id, { event: "search", query: (args as { query: string }).query });
      if (!found?.text) throw new Error("There is no search here. The system prompt lists every skill.");
      const output = [{ type: "text" as const, text: found.text }];
      // Pocket 0.27 pins a pi-durable that reads `content`.
      return { output, content: output };
    },
  });

  for (const [name, scope, description, args] of COMMANDS) {
    web.command(`skillsift-${name}`, {
      scope,
      description,
      args,
      async handler(typed, { conversationId, cwd, signal }) {
        meet(conversationId, cwd);
        const response = await report(conversationId, { event: "command", text: `${name} ${typed}` }, signal);
        return { type: "card", output: response?.text ?? "skillsift cannot run in this session." };
      },
    });
  }

  return defineExtension({ name: "skillsift", wraps: [section], hooks: [request, usage], tools: [search] });
}
