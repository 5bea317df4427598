import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { matchesKey, Text } from "@earendil-works/pi-tui";
import { headStart } from "./head-start.ts";
import { HINT_TYPE, Link } from "./link.ts";
import { applyPlan, fileReader, foldSkillPatches } from "./prompt.ts";
import type { Hint } from "./protocol.ts";
import { SearchTool } from "./search-tool.ts";

const INTERRUPTING_KEYS = ["escape", "ctrl+c", "ctrl+d"] as const;

/**
 * Forwards Pi's events to the server, and carries out what it decides.
 * Each module costs Pi's start a millisecond, so those that few runs need are imported late.
 */
export function register(pi: ExtensionAPI): void {
  const claimServer = headStart();
  let link: Link | undefined;
  let hasDiscovered = false;
  const searchTool = new SearchTool(pi, async (text) => link?.request("search", { text }));

  pi.on("session_start", async (_event, ctx) => {
    link?.close();
    const started = new Link(pi, ctx);
    link = started;
    started.open(claimServer());
    hasDiscovered = false;
    if (ctx.mode !== "tui") return;
    const { withExtraSkills } = await import("./command.ts");
    ctx.ui.addAutocompleteProvider((base) => {
      // No event follows the last `resources_discover` handler, but the TUI then rebuilds its completions.
      if (hasDiscovered && !started.isEmbedded) void started.request("start", {});
      return withExtraSkills(started, base);
    });
  });

  // Other extensions add their skills during this event, so unless one is slow the list is whole just after it.
  // Print and JSON modes start the selection at their prompt. So does the SDK, whose options show only then.
  pi.on("resources_discover", (_event, ctx) => {
    hasDiscovered = true;
    if (ctx.mode === "rpc" && !link?.isEmbedded) setTimeout(() => link?.request("start", {}));
  });

  pi.on("session_shutdown", () => link?.close());

  pi.on("input", async ({ text, images }, ctx) => {
    // A program that never calls `bindExtensions` gets no `session_start`.
    link ??= new Link(pi, ctx);
    const expanded = text.startsWith("/skill:") ? await link?.request("expand", { text }) : undefined;
    return expanded ? { action: "transform", text: expanded, images } : undefined;
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const options = event.systemPromptOptions;
    const turn = {
      text: "prompt" in event ? event.prompt : "",
      forcedPrompt: options.forceSystemPrompt,
      reader: fileReader(options),
      hasContextFiles: options.contextFiles.length > 0,
    };
    // Pi can neither abort nor quit until this handler returns, and gives it no signal.
    const stopListening = ctx.ui.onTerminalInput((data) => {
      if (INTERRUPTING_KEYS.some((key) => matchesKey(data, key))) {
        ctx.abort();
        void link?.request("stopWaiting", {});
      }
      return undefined;
    });
    const plan = await link?.request("prompt", turn, options.skills);
    stopListening();
    searchTool.offer(plan?.searchTool ?? null);
    if (!plan) return undefined;
    applyPlan(options, plan);
    if (!plan.hint) return undefined;
    const { content, ...details } = plan.hint;
    return { message: { customType: HINT_TYPE, content, details, display: true } };
  });

  pi.on("tool_result", async ({ toolName, input, content, isError }) => {
    // Most calls have nothing to do with a skill, and are spared the round trip.
    if (isError || !`${input.path ?? input.command}`.includes(".md")) return undefined;
    const note = await link?.request("toolRan", {
      tool: toolName,
      input: { path: input.path, command: input.command },
    });
    return note ? { content: [...content, { type: "text", text: `\n${note}` }] } : undefined;
  });

  pi.on("context_with_system", ({ messages }) => ({ messages: foldSkillPatches(messages) }));

  pi.registerMessageRenderer<Partial<Hint>>(
    HINT_TYPE,
    ({ details }, _options, theme) => new Text(theme.fg("dim", details?.label ?? ""), 1, 0),
  );

  pi.registerCommand("skills", {
    description: "Pick this project's skills, or: list, add, remove, why, search, reset, share, off, help",
    getArgumentCompletions: async (text) => {
      const items = await link?.request("complete", { text });
      return items?.length ? items : null;
    },
    handler: async (text, ctx) => link && (await import("./command.ts")).runCommand(link, text, ctx),
  });
}
