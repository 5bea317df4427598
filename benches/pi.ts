import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPO, type Sandbox } from "../tests/pi/support/sandbox.ts";
import { median, type Results } from "./results.ts";

/** Times Pi from its start to its first agent request. The set-ups take turns, so that drift hits them alike. */
export async function timePi(
  box: Sandbox,
  results: Results,
  size: number,
  runs: number,
  library: string,
): Promise<void> {
  const folder = join(box.agentDir, "skills");
  const setUps = [
    { row: "Plain Pi, start to first request", extensions: [], inFolder: true },
    { row: "With skillsift, skills in Pi's folder", extensions: [REPO], inFolder: true },
    { row: "With skillsift, skills in `PI_SKILL_PATHS`", extensions: [REPO], inFolder: false },
  ].map((setUp) => ({ ...setUp, samples: [] as number[] }));
  // The first round fills Pi's compile caches.
  for (let round = 0; round <= runs; round++) {
    for (const { extensions, inFolder, samples } of setUps) {
      if (inFolder) symlinkSync(library, folder);
      box.env.PI_SKILL_PATHS = inFolder ? undefined : library;
      // The two places give the skills different paths, and would keep emptying one cache for each other.
      box.env.XDG_CACHE_HOME = inFolder ? join(box.root, "cache-of-folder") : undefined;
      box.extensions = extensions;
      const start = performance.now();
      const { stderr } = await box.pi("--no-session", "-p", "Why does the checkout page load so slowly?");
      const request = box.model.turns.pop();
      if (stderr || !request) throw new Error(`Pi failed: ${stderr}`);
      if (round > 0) samples.push(request.receivedAt - start);
      rmSync(folder, { force: true });
    }
  }
  // Runs of one round share the machine's load, so their ratio varies far less than their times.
  const [plain = [], inFolder = [], inPaths = []] = setUps.map(({ samples }) => samples);
  const ratio = (over: number[], under: number[]): number => median(over.map((time, at) => time / (under[at] ?? 0)));
  for (const { row, samples } of setUps) results.add(row, size, median(samples));
  results.note("In Pi's folder, of plain Pi's time", size, `${ratio(inFolder, plain).toFixed(2)}x`);
  results.note("In `PI_SKILL_PATHS`, beside plain Pi", size, `${ratio(plain, inPaths).toFixed(1)}x faster`);
}
