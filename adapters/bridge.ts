import { execFile } from "node:child_process";
import type { Ask, Reply, Request, Response } from "./protocol.d.ts";

/** `skillsift setup` writes these values. */
declare const INSTALLED: { binary: string; version: string; agent: string; searchTool: SearchTool };
type SearchTool = NonNullable<Response["searchTool"]>;
type Fields<All = Request> = All extends Request ? Omit<All, "version" | "replies"> : never;

/** No run waits for a model, so one that takes this long is stuck. */
const RUN_LIMIT_MS = 10_000;
/** A binary that got stuck is left alone for this long, or every event would wait for it. */
const REST_MS = 300_000;
let stuckAt = -Infinity;

export const SEARCH_TOOL = INSTALLED.searchTool;

/** Reports one event. With `askModel` it also runs the model calls that skillsift asks for. */
export async function send(
  fields: Fields,
  askModel?: (ask: Ask, timeUp: AbortSignal) => Promise<Reply>,
): Promise<Response> {
  const replies: Reply[] = [];
  let timeUp: AbortSignal | undefined;
  for (;;) {
    const response = await run({ ...fields, version: INSTALLED.version, replies });
    if (!response.ask || !askModel) return response;
    timeUp ??= AbortSignal.timeout(response.ask.timeoutMs);
    const answer = askModel(response.ask, timeUp).catch((error) => ({ error: causeOf(error) }));
    const reply = await Promise.race([answer, aborted(timeUp)]);
    replies.push(reply && !timeUp.aborted ? reply : { timedOut: true });
  }
}

/** What to tell the person when `send` fails. */
export function failure(error: unknown): string {
  const advice = "The agent's own list of skills is used. `skillsift setup` repairs the installation.";
  return `skillsift failed: ${causeOf(error)}. ${advice}`;
}

function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function aborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", () => resolve(undefined), { once: true });
  });
}

async function run(request: Request): Promise<Response> {
  const { binary, agent } = INSTALLED;
  const stuck = new Error(`${binary} gave no answer in ${RUN_LIMIT_MS / 1000} s`);
  if (performance.now() - stuckAt < REST_MS) throw stuck;
  const output = await new Promise<string>((resolve, reject) => {
    const options = { cwd: request.cwd, maxBuffer: 128 << 20, windowsHide: true };
    const child = execFile(binary, ["serve", "--agent", agent], options, (error, stdout, stderr) => {
      clearTimeout(timer);
      if (!error) return resolve(stdout);
      const said = stderr.trim().split("\n")[0]?.slice(0, 300);
      reject(new Error(said || `${binary}: ${error.signal ?? error.code}`));
    });
    const timer = setTimeout(() => {
      stuckAt = performance.now();
      child.kill("SIGKILL");
      reject(stuck);
    }, RUN_LIMIT_MS);
    // A binary that ends without reading reports its failure above.
    child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  });
  return JSON.parse(output);
}
