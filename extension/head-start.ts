import { findBinary } from "./binary.ts";
import { hasMainSession, isPiCommand, piFlags } from "./flags.ts";
import { Server } from "./server.ts";

/** Pi also loads extensions for runs that start no session. */
const UNCLAIMED_MS = 30_000;

/**
 * Starts the server as the extension loads, so that it reads the library while Pi reads its own skills.
 * It holds nothing open in Pi, and ends by itself unless the returned function claims it.
 */
export function headStart(): () => Server | undefined {
  let server: Server | undefined;
  try {
    const isWanted = isPiCommand() && !hasMainSession() && !piFlags(process.argv).noSkills;
    const binary = isWanted ? findBinary() : undefined;
    server = binary ? new Server(binary) : undefined;
  } catch {
    // The session tries again, and can say what went wrong.
  }
  server?.notify("prepare", {});
  const expiry = setTimeout(() => server?.end(new Error("no session started")), UNCLAIMED_MS).unref();
  return () => {
    const claimed = server?.ended ? undefined : server;
    clearTimeout(expiry);
    server = undefined;
    return claimed;
  };
}
