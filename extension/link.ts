import { registerSessionResourceCleanup } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext, Skill } from "@earendil-works/pi-coding-agent";
import { findBinary, howToMend, VERSION } from "./binary.ts";
import { hasMainSession, isPiCommand, MAIN_SESSION, piFlags } from "./flags.ts";
import { fromCommands, fromRun, haveSamePaths } from "./host-skills.ts";
import type { Hint, HostFacts, Opening, Question, Requests, SkillEntry, Status } from "./protocol.ts";
import { report } from "./report.ts";
import { Crash, Server } from "./server.ts";

export const HINT_TYPE = "skillsift-hint";
const STATUS_KEY = "skillsift";
const MAX_RESTARTS = 3;

interface Connection {
  server: Server;
  opened: Promise<unknown>;
  /** The skills that this server has been told of. */
  skills?: SkillEntry[];
}

/** One session's line to the server. It restarts a crashed one, and never throws into Pi. */
export class Link {
  /** Whether a program made this session through Pi's SDK, in a process of its own or inside Pi. */
  readonly isEmbedded: boolean;
  /** Whether the server was lost for good, as opposed to the session having ended. */
  hasGivenUp = false;
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #stopWatching: () => void;
  #connection: Connection | undefined;
  /** The last run's skills, which unlike Pi's commands show what other extensions add and take out. */
  #loaded: Skill[] | undefined;
  #restarts = 0;
  #prompted = false;
  #isOver = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.isEmbedded = !isPiCommand() || (!ctx.hasUI && hasMainSession());
    if (!this.isEmbedded) Reflect.set(globalThis, MAIN_SESSION, this);
    // When a program disposes of its session, Pi sends no event.
    const id = ctx.sessionManager.getSessionId();
    this.#stopWatching = registerSessionResourceCleanup((disposed) => {
      if (this.isEmbedded && disposed === id) this.close();
    });
  }

  /** Opens the session, on a server that is running already if there is one. */
  open(running?: Server): void {
    this.#connection ??= this.#connect(running);
  }

  /** Resolves to nothing if the server is lost. `loaded` is Pi's list, where the caller has a better one. */
  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    loaded?: Skill[],
  ): Promise<Requests[Method][1] | undefined> {
    this.#loaded = loaded ?? this.#loaded;
    while (!this.#isOver) {
      this.open();
      const connection = this.#connection;
      if (!connection) break;
      try {
        await connection.opened;
        if (method === "start" || method === "prompt" || method === "command" || !connection.skills) {
          this.#sendHostFacts(connection);
        }
        const result = await connection.server.request(method, params);
        this.#prompted ||= method === "prompt";
        return result as Requests[Method][1];
      } catch (error) {
        // Another request may have dealt with the same failure already.
        if (this.#connection === connection) this.#recover(error as Error);
      }
    }
    return undefined;
  }

  close(): void {
    if (Reflect.get(globalThis, MAIN_SESSION) === this) Reflect.deleteProperty(globalThis, MAIN_SESSION);
    this.#isOver = true;
    this.#stopWatching();
    this.#connection?.server.end(new Error("the session ended"));
    this.#connection = undefined;
  }

  #recover(error: Error): void {
    if (error instanceof Crash && this.#restarts++ < MAX_RESTARTS) this.#connection = undefined;
    else this.#giveUp(error.message);
  }

  #giveUp(cause: string): void {
    this.close();
    this.hasGivenUp = true;
    this.#show({ text: "[Context-Skills] off", widget: null });
    const text = `[Context-Skills] ${cause}, so Pi goes on without skillsift. ${howToMend()}, then /reload.`;
    report(this.#ctx, { level: "warning", text });
  }

  #spawn(): Server | undefined {
    const binary = findBinary();
    try {
      return binary ? new Server(binary) : void this.#giveUp("The skillsift binary was not found");
    } catch (error) {
      return void this.#giveUp(`${binary} could not be started (${(error as Error).message})`);
    }
  }

  #connect(running: Server | undefined): Connection | undefined {
    const server = running ?? this.#spawn();
    if (!server) return undefined;
    server.listener = {
      notice: (notice) => report(this.#ctx, notice),
      status: (status) => this.#show(status),
      model: async (call, signal) => (await import("./model.ts")).callModel(this.#pi, this.#ctx, call, signal),
      confirm: (question, signal) => this.#confirm(question, signal),
    };
    const opened = server.request("open", this.#opening());
    // The first request meets the failure.
    opened.catch(() => {});
    return { server, opened };
  }

  #opening(): Opening {
    const entries = this.#ctx.sessionManager.getBranch();
    const hints = entries.flatMap((entry) =>
      entry.type === "custom_message" && entry.customType === HINT_TYPE
        ? [entry.details as Partial<Hint> | undefined]
        : [],
    );
    return {
      version: VERSION,
      parentFile: this.#ctx.sessionManager.getHeader()?.parentSession,
      cwd: this.#ctx.cwd,
      sessionId: this.#ctx.sessionManager.getSessionId(),
      mode: this.#ctx.mode === "tui" || this.#ctx.mode === "rpc" ? this.#ctx.mode : "headless",
      embedded: this.isEmbedded,
      trusted: this.#ctx.isProjectTrusted(),
      ...piFlags(this.isEmbedded ? [] : process.argv),
      hinted: hints.flatMap((hint) => hint?.names ?? []),
      prompted: this.#prompted,
    };
  }

  #sendHostFacts(connection: Connection): void {
    const skills = this.#loaded ? fromRun(this.#loaded) : fromCommands(this.#pi);
    const isKnown = connection.skills && haveSamePaths(connection.skills, skills);
    // Without a model, Pi holds a placeholder.
    const model = this.#ctx.model?.provider === "unknown" ? undefined : this.#ctx.model;
    connection.skills = skills;
    connection.server.notify("host", {
      skills: isKnown ? undefined : skills,
      model: model && { id: model.id, contextWindow: model.contextWindow, maxTokens: model.maxTokens },
    } satisfies HostFacts);
  }

  /** Esc is no answer, so the next session asks again. */
  async #confirm({ title, text }: Question, signal: AbortSignal): Promise<boolean | null> {
    const answer = await this.#ctx.ui.select(`${title}\n${text}`, ["Trust", "Do not trust"], { signal });
    return answer === undefined ? null : answer === "Trust";
  }

  #show({ text, widget }: Status): void {
    this.#ctx.ui.setStatus(STATUS_KEY, text);
    this.#ctx.ui.setWidget(STATUS_KEY, widget === null ? undefined : [widget]);
  }
}
