/** One run of `skillsift serve --agent NAME`. The Rust side is src/agents/bridge/wire.rs. */

export type Event =
  | { event: "list"; original: string }
  | { event: "catchUp" }
  | { event: "start" }
  | { event: "unknown"; name: string }
  | { event: "prompt"; text: string }
  | { event: "search"; query: string }
  | { event: "used"; name?: string; path?: string; command?: string }
  | { event: "mayRead"; path: string }
  | { event: "command"; text: string };

export type Reply = { text: string } | { error: string } | { timedOut: true };

export type Request = Event & {
  version: string;
  cwd: string;
  session: string;
  model?: string;
  replies?: Reply[];
  permissions?: unknown;
};

export interface Ask {
  system: string;
  user: string;
  maxTokens: number;
  timeoutMs: number;
}

export interface Response {
  /** The adapter is to ask the model this, and then send the request again with the reply. */
  ask: Ask | null;
  /** `null` means that there is nothing to add or to change. */
  text: string | null;
  folders: string[];
  searchTool: { name: string; description: string; parameters: object } | null;
  /** The list that the model was given is out of date. */
  isListStale: boolean;
  notices: { level: "info" | "warning" | "error"; text: string }[];
}
