/** The messages exchanged with `skillsift serve`. Their Rust side is in src/rpc. */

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

export interface Opened {
  /** The search tool's description. */
  searchTool: string;
  /** Of the skills that the server expects Pi to have. */
  skillsDigest: string | null;
}

export interface Hint {
  content: string;
  label: string;
  names: string[];
}

export interface Plan {
  skills: SkillEntry[] | null;
  forcedPrompt: string | null;
  searchTool: boolean;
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
  | { action: "filter"; query: string }
  | { action: "move" | "page"; by: number }
  | { action: "toggle" | "pin" | "widget" | "save" | "cancel" };

/** Resolves to nothing once the server is lost. */
export type Pick = (action: Action, rows: number) => Promise<View | Message | undefined>;

export interface Completion {
  value: string;
  label: string;
  description: string;
}

/** Each request's parameters and result. */
export interface Requests {
  start: [Record<string, never>, null];
  prompt: [{ text: string; forcedPrompt: string | undefined; canRead: boolean }, Plan];
  stopWaiting: [Record<string, never>, null];
  expand: [{ text: string }, string | null];
  search: [{ text: string }, string];
  complete: [{ text: string }, Completion[]];
  command: [{ text: string; width: number }, Message | { kind: "picker" }];
  pick: [Action & { rows: number }, View | Message];
}
