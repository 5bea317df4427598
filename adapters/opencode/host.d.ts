/** The parts of OpenCode's plugin interface that the plugin uses. */

export interface Rule {
  permission: string;
  pattern: string;
  action: "allow" | "ask" | "deny";
}

export interface ModelId {
  providerID: string;
  modelID: string;
}

export interface Part {
  type: string;
  text?: string;
  synthetic?: boolean;
  id?: string;
  sessionID?: string;
  messageID?: string;
  tool?: string;
  state?: { input?: { name?: string }; error?: string };
}

export interface Message {
  id: string;
  sessionID: string;
  agent: string;
  /** A tool that is set to `false` is not offered in this turn. */
  tools?: Record<string, boolean>;
  error?: { name: string; data?: { message?: string; statusCode?: number } };
}

type Permissions = Record<string, string | Record<string, string>>;

export interface Config {
  agent?: Record<string, { prompt?: string; mode?: string; hidden?: boolean; permission?: Permissions }>;
  permission?: Permissions;
}

type Call<Body, Data> = (options: {
  path?: { id: string };
  body?: Body;
  throwOnError?: true;
}) => Promise<{ data: Data }>;

export interface Client {
  app: { agents: Call<never, { name: string; permission: Rule[] }[]> };
  session: {
    get: Call<never, { parentID?: string; permission?: Rule[] }>;
    create: Call<{ parentID: string; title: string }, { id: string }>;
    prompt: Call<{ agent: string; model: ModelId; parts: Part[] }, { info: Message; parts: Part[] }>;
    abort: Call<never, unknown>;
    delete: Call<never, unknown>;
  };
  tui: { showToast: Call<{ title: string; message: string; variant: string; duration: number }, unknown> };
}

type Hook<Input, Output> = (input: Input, output: Output) => Promise<void>;
type InSession<More = unknown> = { sessionID: string } & More;

export interface Hooks {
  config(config: Config): Promise<void>;
  tool: Record<
    string,
    { description: string; args: object; execute(args: { query: string }, context: InSession): Promise<string> }
  >;
  "chat.message": Hook<InSession, { message: Message; parts: Part[] }>;
  "command.execute.before": Hook<InSession<{ command: string }>, { parts: Part[] }>;
  "tool.execute.after": Hook<InSession<{ tool: string; args: Record<string, string | undefined> }>, { output: string }>;
  "experimental.session.compacting": Hook<InSession, unknown>;
  "experimental.chat.messages.transform": Hook<unknown, { messages: { info: Message; parts: Part[] }[] }>;
  "experimental.chat.system.transform": Hook<
    { sessionID?: string; model: { providerID: string; id: string } },
    { system: string[] }
  >;
}

export type Plugin = (input: { client: Client; directory: string }) => Promise<Hooks>;
