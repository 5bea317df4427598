import { fileURLToPath } from "node:url";
import type { Flags } from "./protocol.ts";

/** Marks the session of Pi's own command. It is global because Pi loads the extension anew for each session. */
export const MAIN_SESSION = Symbol.for("skillsift.main-session");

export function hasMainSession(): boolean {
  return MAIN_SESSION in globalThis;
}

/** Whether this process is Pi's own command, as opposed to a program that uses Pi's SDK. */
export function isPiCommand(): boolean {
  return /^pi(-rpc)?$/.test(process.title);
}

/** Pi shows these only in `process.argv`. No others are passed on, since they may hold keys. */
export function piFlags(commandLine: string[]): Flags {
  const end = commandLine.indexOf("--");
  const flags = commandLine.slice(2, end < 0 ? undefined : end);
  return {
    approved: flags.includes("--approve") || flags.includes("-a"),
    noSkills: flags.includes("--no-skills") || flags.includes("-ns"),
    noContextFiles: flags.includes("--no-context-files") || flags.includes("-nc"),
    flagPaths: flags.filter((_, at) => flags[at - 1] === "--skill").map(asPath),
  };
}

function asPath(typed: string): string {
  return typed.startsWith("file://") && URL.canParse(typed) ? fileURLToPath(typed) : typed;
}
