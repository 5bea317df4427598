import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BINARY, REPO, type Sandbox } from "../tests/pi/support/sandbox.ts";
import { median, type Results } from "./results.ts";

const PI_LOADER = join(REPO, "node_modules/@earendil-works/pi-coding-agent/dist/core/skills.js");

interface Run {
  milliseconds: number;
  megabytes: number;
  stdout: string;
}

/** Runs a whole process under GNU time, which reports its peak memory. */
function run(box: Sandbox, command: string[]): Run {
  const report = join(box.root, "peak");
  const start = performance.now();
  const options = { cwd: box.cwd, env: box.env, maxBuffer: 1 << 30 };
  const { status, stdout, stderr, error } = spawnSync("time", ["-f", "%M", "-o", report, ...command], options);
  const milliseconds = performance.now() - start;
  if (status !== 0) throw new Error(`${command.join(" ")}: ${error ?? stderr}`);
  return {
    milliseconds,
    megabytes: Number(readFileSync(report, "utf8")) / 1024,
    stdout: stdout.subarray(0, 100).toString(),
  };
}

function record(results: Results, row: string, size: number, runs: number, once: () => Run): number {
  const samples = Array.from({ length: runs }, once);
  const milliseconds = median(samples.map((sample) => sample.milliseconds));
  results.add(row, size, milliseconds, Math.max(...samples.map((sample) => sample.megabytes)));
  return milliseconds;
}

/** Times `skillsift ARGS`. `before` runs ahead of each sample, untimed. */
export function timeCommand(
  box: Sandbox,
  results: Results,
  size: number,
  runs: number,
  args: string,
  row = `\`${args}\``,
  before = (): void => {},
): number {
  return record(results, row, size, runs, () => {
    before();
    return run(box, [BINARY, ...args.split(" ")]);
  });
}

export function forgetSelection(box: Sandbox): void {
  for (const folder of [join(box.cwd, ".pi"), join(box.home, ".local"), join(box.home, ".cache")])
    rmSync(folder, { recursive: true, force: true });
}

/** Leaves a saved selection behind. `name` is an installed skill. */
export function timeCli(
  box: Sandbox,
  results: Results,
  size: number,
  runs: number,
  library: string,
  name: string,
): void {
  const load = `const { loadSkillsFromDir } = await import(${JSON.stringify(pathToFileURL(PI_LOADER))});
    const start = performance.now();
    loadSkillsFromDir({ dir: ${JSON.stringify(library)}, source: "user" });
    console.log(performance.now() - start);`;
  const loader = record(results, "Pi's `loadSkillsFromDir`, the call alone", size, runs, () => {
    const whole = run(box, [process.execPath, "--input-type=module", "-e", load]);
    return { ...whole, milliseconds: Number(whole.stdout) };
  });
  const time = (args: string, row?: string, before?: () => void): number =>
    timeCommand(box, results, size, runs, args, row, before);
  const beside = (milliseconds: number, row: string): void =>
    results.note(`${row} beside Pi's loader`, size, `${(loader / milliseconds).toFixed(1)}x faster`);
  beside(
    time("select --local", "First `select --local`, no cache", () => forgetSelection(box)),
    "`select --local`",
  );
  time("prompt", "`prompt`, no cache", () => rmSync(join(box.home, ".cache"), { recursive: true, force: true }));
  beside(time("prompt"), "`prompt`");
  beside(time("list --json"), "`list --json`");
  for (const args of ["list", "select --dry-run", "reset --local", "search merge pdf forms", "doctor"]) time(args);
  time(`why ${name}`, "`why NAME`");
  time(`add ${name}`, "`add NAME`", () => run(box, [BINARY, "remove", name]));
  time(`remove ${name}`, "`remove NAME`", () => run(box, [BINARY, "add", name]));
  time(`eval ${join(REPO, "evals")} --library ${library}`, "`eval evals`");
}
