import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { REPO, Sandbox } from "../tests/pi/support/sandbox.ts";
import { timeAgents } from "./agents.ts";
import { tokenChart } from "./chart.ts";
import { forgetSelection, timeCli, timeCommand } from "./cli.ts";
import { readSeeds, writeHugeProject, writeLibrary } from "./inputs.ts";
import { timePi } from "./pi.ts";
import { Results } from "./results.ts";
import { timeSession } from "./session.ts";
import { countTokens, tokenTable } from "./tokens.ts";

/** Pi needs many seconds for each run past this size. */
const LARGE = 20_000;
/** Up to this size the differences in Pi's start are near the noise, and need more runs. */
const SMALL = 2_000;

const { values: options } = parseArgs({
  options: {
    sizes: { type: "string", default: "40,1200,10000,100000" },
    runs: { type: "string", default: "11" },
    library: { type: "string", default: join(REPO, "evals/library") },
    project: { type: "string", default: join(REPO, "evals/projects/storefront") },
    only: { type: "string", default: "cli,pi,session,project,agents,tokens" },
    chart: { type: "string" },
  },
});
const sizes = options.sizes.split(",").map(Number);
const wants = (part: string): boolean => options.only.split(",").includes(part);
const seeds = readSeeds(options.library);
const results = new Results();
const inputs = { seeds, project: options.project };
const box = await Sandbox.create();
try {
  const library = join(box.root, "library");
  box.cwd = join(box.home, "project");
  cpSync(options.project, box.cwd, { recursive: true });
  box.env.PI_SKILL_PATHS = library;
  box.settings({ selector: "local" });
  for (const size of ["cli", "pi", "session", "project"].some(wants) ? sizes : []) {
    const runs = Math.min(Number(options.runs), size > LARGE ? 3 : Number.POSITIVE_INFINITY);
    rmSync(library, { recursive: true, force: true });
    writeLibrary(library, seeds, size);
    await box.run(["sync"]);
    const { selected } = JSON.parse((await box.cli("reset", "--all", "--json")).stdout);
    // A small library may hold nothing for the project.
    const skill = selected[0] ?? JSON.parse((await box.cli("list", "--all", "--json")).stdout).skills[0].name;
    if (wants("cli")) timeCli(box, results, size, runs, library, skill);
    if (wants("pi")) await timePi(box, results, size, size > SMALL ? runs : runs * 3, library);
    if (wants("session")) await timeSession(box, results, size);
    if (wants("project") && size === sizes[0]) await timeHugeProject(size, runs);
  }
  if (!results.isEmpty) console.log(`${results.toMarkdown(sizes)}\n`);
  if (wants("agents")) console.log(`${await timeAgents(inputs, Number(options.runs))}\n`);
  if (wants("tokens")) {
    const series = await countTokens(inputs);
    console.log(tokenTable(series));
    if (options.chart) writeFileSync(options.chart, tokenChart(series));
  }
} finally {
  await box.dispose();
}

async function timeHugeProject(size: number, runs: number): Promise<void> {
  const usual = box.cwd;
  box.cwd = join(box.home, "huge");
  writeHugeProject(box.cwd);
  await box.run(["sync"]);
  const row = "First `select --local` in a project of 500,000 files";
  timeCommand(box, results, size, runs, "select --local", row, () => forgetSelection(box));
  box.cwd = usual;
}
