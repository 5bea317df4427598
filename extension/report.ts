import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Notice } from "./protocol.ts";

/** Print and JSON modes drop notifications, so they get stderr. */
export function report(ctx: ExtensionContext, { level, text }: Notice): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}
