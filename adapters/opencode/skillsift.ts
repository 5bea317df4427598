/** Lists only the skills that fit the project. `skillsift setup` wrote this file, and `--remove` deletes it. */
import { isMainThread } from "node:worker_threads";
import { failure, SEARCH_TOOL, send } from "../bridge.ts";
import type { Ask, Event, Reply, Response } from "../protocol.d.ts";
import type { Client, ModelId, Plugin, Rule } from "./host.d.ts";

const CHOOSER = "skillsift-chooser";
const TOAST_MS = 15_000;
/** The terminal interface runs plugins in a worker. `opencode run` shows no toasts, and ends with its turn. */
const IS_HEADLESS = isMainThread && process.argv.includes("run");

interface Session {
  /** A subagent shares the list of the session that started it. */
  topId: string;
  permissions: Rule[];
  /** The system prompt as OpenCode wrote it and as it is sent, so that the steps of a turn start no process. */
  list?: { original: string; text: string };
  offersSearch?: boolean;
  /** After a failure the rest of the turn has OpenCode's own list. */
  hasFailed?: boolean;
}

/** The open model calls of our own, by their sessions. */
const choosing = new Map<string, { system: string; overflow?(): void }>();

/** Asks in a child session, which OpenCode neither lists, resumes nor shares. */
async function askModel(client: Client, parentID: string, model: ModelId, ask: Ask, timeUp: AbortSignal) {
  const { data } = await client.session.create({ body: { parentID, title: "skillsift" }, throwOnError: true });
  const path = { id: data.id };
  const replied = new Promise<Reply>((resolve, reject) => {
    choosing.set(path.id, { system: ask.system, overflow: () => resolve({ error: "context window exceeded" }) });
    timeUp.addEventListener("abort", () => resolve({ timedOut: true }));
    const body = { agent: CHOOSER, model, parts: [{ type: "text", text: ask.user }] };
    client.session.prompt({ path, body, throwOnError: true }).then(({ data: { info, parts } }) => {
      const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("");
      const { statusCode = "", message = info.error?.name } = info.error?.data ?? {};
      resolve(info.error ? { error: `${statusCode} ${message}` } : { text });
    }, reject);
  });
  return replied.finally(async () => {
    await client.session.abort({ path });
    await client.session.delete({ path });
    choosing.delete(path.id);
  });
}

const server: Plugin = async ({ client, directory }) => {
  const sessions = new Map<string, Session>();
  const told = new Set<string>();
  const suggestions = new Map<string, string>();
  const commands = new Map<string, string>();
  let chooserPrompt = "";
  let agents: ReturnType<Client["app"]["agents"]> | undefined;
  let hasCaughtUp = IS_HEADLESS;

  function tell(notices: Response["notices"]): void {
    const news = notices.filter(({ text }) => !told.has(text) && told.add(text));
    if (news.length === 0) return;
    const message = news.map(({ text }) => text).join("\n");
    const variant = news.find(({ level }) => level !== "info")?.level ?? "info";
    if (IS_HEADLESS) process.stderr.write(`${message}\n`);
    else client.tui.showToast({ body: { title: "skillsift", message, variant, duration: TOAST_MS } }).catch(() => {});
  }

  /** It never throws, since that would end the turn. */
  async function report(id: string, event: Event, model?: ModelId): Promise<Response | undefined> {
    const session = sessions.get(id);
    if (!session || session.hasFailed) return;
    const about = { cwd: directory, session: session.topId, permissions: session.permissions };
    try {
      const response = await send(
        { ...event, ...about, model: model?.modelID },
        model && ((ask, timeUp) => askModel(client, id, model, ask, timeUp)),
      );
      tell(response.notices);
      return response;
    } catch (error) {
      session.hasFailed = true;
      tell([{ level: "warning", text: failure(error) }]);
    }
  }

  async function meet(id: string, agentName: string): Promise<Session> {
    agents ??= client.app.agents({ throwOnError: true });
    const { data } = await client.session.get({ path: { id }, throwOnError: true });
    const agent = (await agents).data.find(({ name }) => name === agentName);
    // There is one rule of this kind for every skill's folder.
    const rules = [...(agent?.permission ?? []), ...(data.permission ?? [])];
    const permissions = rules.filter(({ permission }) => permission !== "external_directory");
    const topId = sessions.get(data.parentID ?? "")?.topId ?? id;
    // A list that was left as it is never goes stale, so it is asked for again in each turn.
    const { list } = sessions.get(id) ?? {};
    const session = { list: list?.text === list?.original ? undefined : list, topId, permissions };
    sessions.set(id, session);
    return session;
  }

  return {
    async config(config) {
      // `skillsift select` runs OpenCode with an agent of this name.
      chooserPrompt = config.agent?.[CHOOSER]?.prompt ?? "";
      if (chooserPrompt) return;
      // Rules that allow only a few tools, `skill` among them, must not put hidden skills out of reach.
      for (const { permission } of [config, ...Object.values(config.agent ?? {})]) {
        if (permission) permission[SEARCH_TOOL.name] ??= "allow";
      }
      config.agent = { ...config.agent, [CHOOSER]: { mode: "primary", hidden: true, permission: { "*": "deny" } } };
      // A failure is told at the first prompt, when there is a screen to show it on.
      const started = await send({ event: "start", cwd: directory, session: "" }).catch(() => undefined);
      if (!started?.folders.length) return;
      // OpenCode allows its own skills' folders in the same way. The last rule wins, so the person's come after.
      const own = config.permission?.external_directory;
      const allowed = Object.fromEntries(started.folders.map((folder) => [`${folder}/*`, "allow"]));
      config.permission = { external_directory: {}, ...config.permission };
      config.permission.external_directory = { ...allowed, ...(typeof own === "string" ? { "*": own } : own) };
    },

    tool: {
      [SEARCH_TOOL.name]: {
        description: SEARCH_TOOL.description,
        args: { query: { type: "string" } },
        execute: async ({ query }, { sessionID }) =>
          (await report(sessionID, { event: "search", query: String(query) }))?.text ??
          "The search failed. The system prompt now lists every skill.",
      },
    },

    async "command.execute.before"({ sessionID, command }) {
      commands.set(sessionID, command);
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (chooserPrompt) choosing.set(sessionID, { system: chooserPrompt });
      if (choosing.has(sessionID)) return;
      const session = await meet(sessionID, message.agent).catch((error) => {
        sessions.delete(sessionID);
        tell([{ level: "warning", text: failure(error) }]);
      });
      const name = commands.get(sessionID);
      commands.delete(sessionID);
      const typed = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : []));
      const used = name ? await report(sessionID, { event: "used", name }) : undefined;
      const response = await report(sessionID, { event: "prompt", text: name ? "" : typed.join("\n") });
      if (session) session.offersSearch = Boolean(response?.searchTool);
      for (const other of sessions.values()) {
        if (response?.isListStale && other.topId === session?.topId) other.list = undefined;
      }
      if (!response?.searchTool) message.tools = { ...message.tools, [SEARCH_TOOL.name]: false };
      const text = used?.text ?? response?.text;
      // Parts are ordered by their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}s`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "experimental.chat.system.transform"({ sessionID = "", model }, { system }) {
      const [call, session] = [choosing.get(sessionID), sessions.get(sessionID)];
      // OpenCode's own text would send AGENTS.md and the folder's path along with the choice.
      if (call) system.splice(0, system.length, call.system);
      const at = system.findIndex((text) => text.includes("<available_skills>"));
      const original = system[at];
      if (!session || session.hasFailed || !original) return;
      if (session.list?.original !== original) {
        const modelId = { providerID: model.providerID, modelID: model.id };
        const response = await report(sessionID, { event: "list", original }, modelId);
        session.list = response && { original, text: response.text ?? original };
        if (response && !hasCaughtUp) void report(sessionID, { event: "catchUp" }, modelId);
        hasCaughtUp ||= Boolean(response);
      }
      system[at] = session.list?.text ?? original;
    },

    /** The skill tool answers a name that it does not know with every name that it does. */
    async "experimental.chat.messages.transform"(_input, { messages }) {
      for (const { info, parts } of messages) {
        if (!sessions.get(info.sessionID)?.offersSearch) continue;
        for (const { tool, state } of parts) {
          const [lead, allNames] = state?.error?.split(" Available skills: ") ?? [];
          if (tool !== "skill" || !state || !allNames) continue;
          const name = String(state.input?.name);
          const key = `${info.id} ${name}`;
          const text = suggestions.get(key) ?? (await report(info.sessionID, { event: "unknown", name }))?.text;
          if (!text) continue;
          suggestions.set(key, text);
          state.error = `${lead}\n${text}`;
        }
      }
    },

    /** OpenCode would summarise a request that is too long, where skillsift can make a shorter one. */
    async "experimental.session.compacting"({ sessionID }) {
      const call = choosing.get(sessionID);
      call?.overflow?.();
      if (call) throw new Error("The request for a choice is too long.");
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const name = tool === "skill" ? args.name : undefined;
      const path = tool === "read" && args.filePath?.endsWith(".md") ? args.filePath : undefined;
      const command = tool === "bash" && args.command?.includes("SKILL.md") ? args.command : undefined;
      if (!name && !path && !command) return;
      const note = (await report(sessionID, { event: "used", name, path, command }))?.text;
      if (note) result.output += `\n\n${note}`;
    },
  };
};

export default { id: "skillsift", server };
