// One sample of each message. `tsc` holds them against the extension's types, and samples.rs against the server's.
import type { Action, ModelCall, Notice, Question, Requests, Status } from "../../../extension/protocol.ts";

interface Samples {
  params: { [Method in keyof Requests]: Requests[Method][0] };
  actions: { [Kind in Action["kind"]]: Action & { kind: Kind } };
  plans: Requests["prompt"][1][];
  completions: Requests["complete"][1];
  responses: (Requests["command"][1] | Requests["pick"][1])[];
  notices: Notice[];
  statuses: Status[];
  modelCalls: ModelCall[];
  question: Question;
}

export const SAMPLES = {
  params: {
    open: {
      version: "1.0.0",
      sessionId: "one",
      parentFile: "/sessions/zero.jsonl",
      cwd: "/app",
      mode: "headless",
      embedded: false,
      trusted: true,
      approved: false,
      noSkills: false,
      noContextFiles: false,
      flagPaths: ["/skills/pdf"],
      hinted: ["pdf"],
      prompted: false,
    },
    host: {
      skills: [{ name: "pdf", description: "Forms.", path: "/skills/pdf/SKILL.md", scope: "temporary" }],
      model: { id: "small", contextWindow: 8192, maxTokens: 1024 },
    },
    start: {},
    prompt: { text: "Hello", forcedPrompt: "Ahoy", reader: "indirect", hasContextFiles: true },
    toolRan: { tool: "read", input: { path: "/skills/pdf/SKILL.md" } },
    stopWaiting: {},
    expand: { text: "/skill:pdf" },
    search: { text: "forms" },
    complete: { text: "add p" },
    command: { text: "list", width: 77 },
    pick: { action: { kind: "save" }, rows: 8 },
  },
  actions: {
    filter: { kind: "filter", query: "pdf" },
    move: { kind: "move", by: -1 },
    page: { kind: "page", by: 1 },
    toggle: { kind: "toggle" },
    togglePrivately: { kind: "togglePrivately" },
    pin: { kind: "pin" },
    widget: { kind: "widget" },
    save: { kind: "save" },
    cancel: { kind: "cancel" },
  },
  plans: [
    { skills: null, section: null, forcedPrompt: null, searchTool: null, hint: null },
    {
      skills: [
        { name: "pdf", description: "Forms.", path: "/pdf", scope: "user" },
        { name: "pdf", description: "Forms.", path: "/pdf", scope: "project" },
      ],
      section: "Section",
      forcedPrompt: "Ahoy",
      searchTool: {
        name: "skill_search",
        description: "Searches.",
        parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
      },
      hint: { content: "Content", label: "Label", names: ["pdf"] },
    },
  ],
  completions: [{ value: "add pdf", label: "pdf", description: "Forms." }],
  responses: [
    { kind: "message", level: "info", text: "Saved." },
    { kind: "picker" },
    {
      kind: "view",
      totals: "1 of 9",
      rows: [{ name: "pdf", listed: true, pinned: false, note: "Note" }],
      cursor: 0,
      place: "4/9",
      before: 3,
      after: 5,
      details: ["Forms."],
      notice: null,
      widget: false,
    },
  ],
  notices: [
    { level: "info", text: "Text" },
    { level: "warning", text: "Text" },
    { level: "error", text: "Text" },
  ],
  statuses: [
    { text: "Text", widget: null },
    { text: "Text", widget: "Widget" },
  ],
  modelCalls: [
    { system: "System", user: "User", maxTokens: null },
    { system: "System", user: "User", maxTokens: 1500 },
  ],
  question: { title: "Title", text: "Text" },
} satisfies Samples;
