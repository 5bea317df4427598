/** The messages exchanged with `skillsift serve`. Their Rust side is src/agents/pi/server/wire.rs. */

export interface Notice {
  level: "info" | "warning" | "error";
  text: string;
}

export interface Status {
  text: string;
  widget: string | null;
}

export interface ModelCall {
  system: string;
  user: string;
  /** `null` leaves the limit to Pi. */
  maxTokens: number | null;
}

export interface SkillEntry {
  name: string;
  description: string;
  path: string;
  scope: "user" | "project" | "temporary";
}

export interface Question {
  title: string;
  text: string;
}

export interface Flags {
  approved: boolean;
  noSkills: boolean;
  noContextFiles: boolean;
  flagPaths: string[];
}

export interface Opening extends Flags {
  version: string;
  sessionId: string;
  /** The file of the session that this one was forked from. */
  parentFile: string | undefined;
  cwd: string;
  mode: "tui" | "rpc" | "headless";
  embedded: boolean;
  trusted: boolean;
  hinted: string[];
  prompted: boolean;
}

export interface HostFacts {
  /** Left out while they have not changed. */
  skills: SkillEntry[] | undefined;
  model: { id: string; contextWindow: number; maxTokens: number } | undefined;
}

export interface Prompt {
  text: string;
  forcedPrompt: string | undefined;
  reader: "read" | "bash" | "indirect" | undefined;
  hasContextFiles: boolean;
}

export interface Tool {
  name: string;
  description: string;
  parameters: object;
}

export interface Hint {
  content: string;
  label: string;
  names: string[];
}

export interface Plan {
  skills: SkillEntry[] | null;
  section: string | null;
  forcedPrompt: string | null;
  searchTool: Tool | null;
  hint: Hint | null;
}

export type Message = { kind: "message" } & Notice;

export interface Row {
  name: string;
  listed: boolean;
  pinned: boolean;
  note: string;
}

export interface View {
  kind: "view";
  totals: string;
  rows: Row[];
  cursor: number;
  place: string;
  before: number;
  after: number;
  details: string[];
  notice: string | null;
  widget: boolean;
}

export type Action =
  | { kind: "filter"; query: string }
  | { kind: "move" | "page"; by: number }
  | { kind: "toggle" | "togglePrivately" | "pin" | "widget" | "save" | "cancel" };

/** Resolves to nothing once the server is lost. */
export type Pick = (action: Action, rows: number) => Promise<View | Message | undefined>;

export interface Completion {
  value: string;
  label: string;
  description: string;
}

/** Each request's parameters and result. */
export interface Requests {
  open: [Opening, null];
  host: [HostFacts, null];
  start: [Record<string, never>, null];
  prompt: [Prompt, Plan];
  toolRan: [{ tool: string; input: object }, string | null];
  stopWaiting: [Record<string, never>, null];
  expand: [{ text: string }, string | null];
  search: [{ text: string }, string];
  complete: [{ text: string }, Completion[]];
  command: [{ text: string; width: number }, Message | { kind: "picker" }];
  pick: [{ action: Action; rows: number }, View | Message];
}
