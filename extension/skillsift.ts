import { type ExtensionAPI, VERSION } from "@earendil-works/pi-coding-agent";
import { report } from "./report.ts";

/** Earlier versions let some runs bypass the filter, or keep an old list in the request. */
const OLDEST_PI = "1.2.0";
const ROLL_CALL = "skillsift:roll-call";

export default async function skillsift(pi: ExtensionAPI): Promise<void> {
  if (isSupported(VERSION)) {
    if (isFirstCopy(pi)) (await import("./events.ts")).register(pi);
    return;
  }
  const text = `skillsift needs Pi ${OLDEST_PI} or later, and this is ${VERSION}. Update Pi; until then every skill is listed.`;
  pi.on("session_start", (_event, ctx) => report(ctx, { level: "warning", text: `[Context-Skills] ${text}` }));
}

/** Installed twice, each copy would filter the other's list, and Pi would rename `/skills`. */
function isFirstCopy(pi: ExtensionAPI): boolean {
  const copies: string[] = [];
  pi.events.on(ROLL_CALL, (present) => (present as string[]).push(import.meta.url));
  pi.events.emit(ROLL_CALL, copies);
  return copies.length === 1;
}

function isSupported(version: string): boolean {
  const ours = version.split(".").map((part) => Number.parseInt(part, 10));
  const differences = OLDEST_PI.split(".").map((part, at) => (ours[at] || 0) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
