/** A mod that forwards Claude Code's events to skillsift, one process for each. */

import type { Ask, Event, Reply, Request, Response } from "../protocol.d.ts";
import type { Host, On } from "./host.d.ts";
import { installed } from "./installed.js";

const QUICK_MS = 5_000;
/** A choice reads the whole project, and may wait for another session's. The model's time is not counted. */
const CHOOSING_MS = 60_000;
const NAMES = /\n<more_skills>\n.*/s;

/** Claude Code stores our listing in the place of its own, which is kept here. */
const ownListings = new Map<string, string>();
let hasStarted = false;
let hasFailed = false;
let canOpenSkills = false;
let hasSearchTool = false;
let hasCaughtUp = false;

/** After a failure there is no result, and Claude Code's own listing comes back until `/skillsift` is run. */
async function send($: Host, event: Event, timeoutMs = QUICK_MS, signal?: AbortSignal): Promise<Response | undefined> {
  if (hasFailed) return;
  try {
    const [cwd, session, model] = await Promise.all([$.session.root(), $.session.id(), $.session.model()]);
    for (const replies: Reply[] = []; !signal?.aborted; ) {
      const request: Request = { ...event, version: installed.version, cwd, session, model, replies };
      const argv = [installed.binary, "serve", "--agent", "claude"];
      const { exitCode, stdout, stderr } = await $.process.run(argv, { stdin: JSON.stringify(request), timeoutMs });
      if (exitCode !== 0) throw new Error(stderr.trim() || `exit status ${exitCode}`);
      const response: Response = JSON.parse(stdout);
      if (!response.ask) return await apply($, response);
      replies.push(await askModel($, model, response.ask));
    }
  } catch (cause) {
    if (signal?.aborted) return;
    hasFailed = true;
    $.ui.log(`Claude Code lists skills by itself, since skillsift failed. Run \`skillsift doctor\`. ${cause}`);
    $.ui.invalidate("prompt.attachment");
  }
}

async function askModel($: Host, model: string, { system, user, maxTokens, timeoutMs }: Ask): Promise<Reply> {
  const reply = await $.model.complete({ model, system, prompt: user, maxTokens, timeoutMs });
  if (reply.isAnswered) return { text: reply.text };
  if (reply.reason === "api-error") return { error: `${reply.status ?? "No connection:"} ${reply.error}` };
  return reply.reason === "aborted" ? { timedOut: true } : { text: "" };
}

async function apply($: Host, response: Response): Promise<Response> {
  for (const line of response.notices.flatMap(({ text }) => text.split("\n"))) $.ui.log(line);
  if (response.isListStale) $.ui.invalidate("prompt.attachment");
  if (response.searchTool && !hasSearchTool) {
    const { name, description, parameters } = response.searchTool;
    await $.tool.register({ name, description, inputSchema: parameters, isDeferred: false });
    hasSearchTool = true;
  }
  return response;
}

/**
 * Reports a prompt, and returns its hint. A resumed session reports an empty one at once, or its model would be told
 * that the search tool is gone.
 */
async function announce($: Host, text = ""): Promise<string | null | undefined> {
  canOpenSkills ||= (await $.tool.list()).some(({ name }) => name === "Skill");
  return canOpenSkills ? (await send($, { event: "prompt", text }))?.text : null;
}

/** A resumed session has only our listing, so every name is put back in it. */
async function withEverySkill($: Host, listing: string): Promise<string> {
  if (!NAMES.test(listing)) return listing;
  const missing = (await everyName($)).filter((line) => !listing.includes(`\n${line}:`));
  return [listing.replace(NAMES, ""), ...missing].join("\n");
}

async function everyName($: Host): Promise<string[]> {
  const skills = (await $.command.list()).filter(({ name, source }) => source !== "builtin" && name !== "skillsift");
  return skills.map(({ name }) => `- ${name}`);
}

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    const description = "See and change which skills are listed in this project";
    await $.command.register({
      name: "skillsift",
      description,
      argumentHint: "[list | add NAME | remove NAME | help]",
    });
    hasStarted = true;
    if (await $.session.turns()) await announce($);
    return next(event);
  });

  // This is for `/resume`. At a start it comes before a tool can be registered.
  on("classic.SessionStart", { source: "resume" }, async ($, event, next) => {
    if (hasStarted) await announce($);
    return next(event);
  });

  on("prompt.submit", async ($, event, next) => {
    const hint = await announce($, event.command || event.isMeta ? "" : event.text);
    return next(hint ? { ...event, context: [...(event.context ?? []), hint] } : event);
  });

  on("prompt.attachment", { type: "skill_listing" }, async ($, event, next) => {
    const original = ownListings.get(event.text) ?? event.text;
    const text = (await send($, { event: "list", original }, CHOOSING_MS, next.signal))?.text;
    if (text == null) return next({ ...event, text: await withEverySkill($, original) });
    if (!hasCaughtUp) $.clock.after(1_000, () => send($, { event: "catchUp" }, 10 * CHOOSING_MS));
    hasCaughtUp = true;
    ownListings.set(text, original);
    return text ? next({ ...event, text }) : { text: null };
  });

  on("tool.call", { tool: "mcp__skillsift__skill_search" }, async ($, event) => {
    const found = (await send($, { event: "search", query: String(event.query ?? "") }))?.text;
    return { result: found ?? (await everyName($)).join("\n") };
  });

  on("skill.prompt", async ($, event, next) => {
    const note = event.path?.endsWith("SKILL.md") && (await send($, { event: "used", name: event.skill }))?.text;
    return next(note ? { ...event, text: `${event.text}\n\n${note}` } : event);
  });

  on("tool.call", { tool: "Read", file_path: /SKILL\.md$/ }, async ($, event, next) => {
    const result = await next(event);
    const note = result.result && !result.isError && (await send($, { event: "used", path: event.file_path }))?.text;
    return note ? { ...result, context: [...(result.context ?? []), note] } : result;
  });

  on("tool.check", { tool: "Read" }, async ($, event, next) => {
    const verdict = await next(event);
    // A question that a person's own rule, hook or setting raises is still put to them.
    const isRoutine = verdict.decision === "ask" && !["rule", "hook", "setting", "plugin"].some((key) => verdict[key]);
    const isSkillFile = isRoutine && (await send($, { event: "mayRead", path: event.input.file_path ?? "" }))?.text;
    return isSkillFile ? { decision: "allow" } : verdict;
  });

  on("command.run", { command: "skillsift" }, async ($, event, next) => {
    hasFailed = false;
    const response = await send($, { event: "command", text: event.args }, CHOOSING_MS, next.signal);
    $.ui.invalidate("prompt.attachment");
    return { text: response?.text ?? "", isTextDisplayOnly: true };
  });
}
