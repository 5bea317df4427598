import { Writable } from "node:stream";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteProvider } from "@earendil-works/pi-tui";
import type { Link } from "./link.ts";
import type { Message, Pick } from "./protocol.ts";
import { report } from "./report.ts";

const DEFAULT_WIDTH = 120;
/** Pi pads a notification on both sides. */
const MARGIN = 3;

/** `/skills …` */
export async function runCommand(link: Link, text: string, ctx: ExtensionContext): Promise<void> {
  const width = ctx.mode === "tui" ? process.stdout.columns - MARGIN : DEFAULT_WIDTH;
  const response = await link.request("command", { text, width: Math.max(width || 0, 0) });
  if (link.hasGivenUp)
    return report(ctx, { level: "warning", text: "[Context-Skills] skillsift is off; /reload starts it again." });
  const message = response?.kind === "picker" ? await openPicker(link, ctx) : response;
  if (message) await show(message, ctx);
}

async function openPicker(link: Link, ctx: ExtensionContext): Promise<Message | undefined> {
  const pick: Pick = (action, rows) => link.request("pick", { action, rows });
  return ctx.mode === "tui"
    ? (await import("./picker.ts")).showPicker(ctx, pick)
    : (await import("./picker-dialogs.ts")).showDialogs(ctx, pick);
}

async function show(message: Message, ctx: ExtensionContext): Promise<void> {
  if (message.level !== "info") report(ctx, message);
  else if (ctx.mode === "print") await print(`${message.text}\n`);
  // Pi dims notifications, which suits a status but not a table.
  else if (ctx.mode === "tui") ctx.ui.notify(ctx.ui.theme.fg("text", message.text));
  else report(ctx, message);
}

/** Pi redirects `process.stdout.write` to stderr in print mode, but a command's result is what was asked for. */
function print(text: string): Promise<unknown> {
  return new Promise((resolve) => Writable.prototype.write.call(process.stdout, text, "utf8", resolve));
}

/** Adds the skills that Pi has not loaded to its suggestions for `/skill:`. */
export function withExtraSkills(link: Link, base: AutocompleteProvider): AutocompleteProvider {
  const getSuggestions: AutocompleteProvider["getSuggestions"] = async (lines, line, column, options) => {
    const own = await base.getSuggestions(lines, line, column, options);
    const typed = line === 0 ? (lines[0] ?? "").slice(0, column) : "";
    const extra = /^\/skill:\S*$/.test(typed) ? await link.request("complete", { text: typed }) : undefined;
    if (!extra?.length) return own;
    // Pi's own matches are fuzzy, and Enter takes the first.
    const items = [...(own?.items ?? []), ...extra];
    const distance = ({ value }: { value: string }): number =>
      `/${value}` === typed ? 0 : `/${value}`.startsWith(typed) ? 1 : 2;
    return { prefix: typed, items: items.sort((a, b) => distance(a) - distance(b)) };
  };
  return {
    triggerCharacters: base.triggerCharacters,
    getSuggestions,
    applyCompletion: base.applyCompletion.bind(base),
    shouldTriggerFileCompletion: base.shouldTriggerFileCompletion?.bind(base),
  };
}
