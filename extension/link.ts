import type { ExtensionAPI, ExtensionContext, Skill } from "@earendil-works/pi-coding-agent";
import { findBinary, howToMend, VERSION } from "./binary.ts";
import { activeModel, callModel } from "./model.ts";
import type { Hint, Requests, SkillEntry, Status } from "./protocol.ts";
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
  /** The search tool's description, which the server supplies. */
  searchTool = "";
  /** Whether the server was lost for good, as opposed to the session having ended. */
  hasGivenUp = false;
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  #connection: Connection | undefined;
  /** The last run's skills, which unlike Pi's commands show what other extensions add and take out. */
  #loaded: Skill[] | undefined;
  #restarts = 0;
  #prompted = false;
  #isOver = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.#pi = pi;
    this.#ctx = ctx;
  }

  /** Lets the server read the library while Pi goes on starting. */
  warmUp(): void {
    this.#connection ??= this.#connect();
  }

  /** Resolves to nothing if the server is lost. `loaded` is Pi's list, where the caller has a better one. */
  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    loaded?: Skill[],
  ): Promise<Requests[Method][1] | undefined> {
    this.#loaded = loaded ?? this.#loaded;
    while (!this.#isOver) {
      this.warmUp();
      const connection = this.#connection;
      if (!connection) break;
      try {
        if (method === "start" || method === "prompt" || method === "command" || !connection.skills) {
          this.#sendHostFacts(connection);
        }
        await connection.opened;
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
    this.#isOver = true;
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

  #connect(): Connection | undefined {
    const binary = findBinary();
    if (!binary) return void this.#giveUp("The skillsift binary was not found");
    let server: Server;
    try {
      server = new Server(binary, {
        notice: (notice) => report(this.#ctx, notice),
        status: (status) => this.#show(status),
        model: (call, signal) => callModel(this.#pi, this.#ctx, call, signal),
      });
    } catch (error) {
      return void this.#giveUp(`${binary} could not be started (${(error as Error).message})`);
    }
    const opened = server.request("open", this.#opening()).then((result) => {
      this.searchTool = (result as { searchTool: string }).searchTool;
    });
    // The first request meets the failure.
    opened.catch(() => {});
    return { server, opened };
  }

  #opening(): object {
    // Only these flags are passed on, since others may hold keys.
    const end = process.argv.indexOf("--");
    const flags = process.argv.slice(2, end < 0 ? undefined : end);
    const entries = this.#ctx.sessionManager.getBranch();
    const hints = entries.flatMap((entry) =>
      entry.type === "custom_message" && entry.customType === HINT_TYPE
        ? [entry.details as Partial<Hint> | undefined]
        : [],
    );
    return {
      version: VERSION,
      cwd: this.#ctx.cwd,
      interactive: this.#ctx.hasUI,
      trusted: this.#ctx.isProjectTrusted(),
      approved: flags.includes("--approve") || flags.includes("-a"),
      noSkills: flags.includes("--no-skills") || flags.includes("-ns"),
      flagPaths: flags.filter((_, at) => flags[at - 1] === "--skill"),
      hinted: hints.flatMap((hint) => hint?.names ?? []),
      prompted: this.#prompted,
    };
  }

  #sendHostFacts(connection: Connection): void {
    const commands = () => this.#pi.getCommands().filter((command) => command.source === "skill");
    const skills: SkillEntry[] =
      this.#loaded?.map(({ name, description, filePath, sourceInfo }) => ({
        name,
        description,
        path: filePath,
        scope: sourceInfo?.scope ?? "temporary",
      })) ??
      commands().map(({ name, description = "", sourceInfo: { path, scope } }) => ({
        name: name.slice("skill:".length),
        description,
        path,
        scope,
      }));
    const known = connection.skills;
    const isKnown = known?.length === skills.length && known.every(({ path }, at) => path === skills[at]?.path);
    const model = activeModel(this.#ctx);
    connection.skills = skills;
    connection.server.notify("host", {
      skills: isKnown ? undefined : skills,
      model: model && { id: model.id, contextWindow: model.contextWindow, maxTokens: model.maxTokens },
    });
  }

  #show({ text, widget }: Status): void {
    this.#ctx.ui.setStatus(STATUS_KEY, text);
    this.#ctx.ui.setWidget(STATUS_KEY, widget === null ? undefined : [widget]);
  }
}
