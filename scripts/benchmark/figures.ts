// Runs `skillsift eval` on each dataset of the benchmark, and prints the figures as Markdown tables.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const EVALS = join(import.meta.dirname, "../../evals");
const ANSWERS = join(EVALS, "public/answers");
const SIZES = [40, 200, 1200];
const AUTHORS = ["nvidia", "marketing", "golang"];

/** The report of one run, as `--json` prints it. */
type Report = { failures: string[] };
type Estimate = { value: number; low: number; high: number };
type Task = { skills: string[] };
/** Makes one cell from a report. */
type Cell = (report: Report) => string;

const benchmark = process.argv[2] ?? ".";

function evaluate(dataset: string, ...flags: string[]): Report {
  console.error(`skillsift eval ${[dataset, ...flags].join(" ")}`);
  const run = spawnSync(process.env.SKILLSIFT_BIN ?? "skillsift", ["eval", dataset, "--json", ...flags], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: ["ignore", "pipe", "inherit"],
  });
  // A figure from a run with stale or missing answers would be about only some of the cases.
  if (run.status !== 0) {
    console.error(run.error?.message ?? "That run failed, so its figures are not printed.");
    process.exit(1);
  }
  return JSON.parse(run.stdout);
}

/** The value at a dotted path. A path that the report lacks is a fault of this script. */
function at<T>(report: Report, path: string): T {
  const value = path.split(".").reduce((part: unknown, key) => (part as Record<string, unknown>)?.[key], report);
  if (value === undefined) throw new Error(`The report has no ${path}.`);
  return value as T;
}

function cell(show: (estimate: Estimate) => string): (...paths: string[]) => Cell {
  const one = (estimate: Estimate | null) => (estimate ? show(estimate) : "–");
  return (...paths) =>
    (report) =>
      paths.map((path) => one(at(report, path))).join(" / ");
}

const thousands = (value: number) => Math.round(value).toLocaleString("en-US");
const share = cell(({ value }) => value.toFixed(2));
const interval = cell(({ value, low, high }) => `${value.toFixed(2)} [${low.toFixed(2)}, ${high.toFixed(2)}]`);
const percent = cell(({ value }) => `${(value * 100).toFixed(1)}%`);
const whole = cell(({ value }) => thousands(value));
const count = (path: string) => (report: Report) => thousands(at(report, path));
const needing = (path: string) => (report: Report) =>
  thousands(at<Task[]>(report, path).filter((task) => task.skills.length > 0).length);
const summed = (name: string) => (report: Report) =>
  thousands(
    at<{ counts: Record<string, number> }[]>(report, "selection.cases").reduce(
      (sum, { counts }) => sum + (counts[name] ?? 0),
      0,
    ),
  );

function printTable(title: string, columns: [string, Report][], rows: Record<string, Cell>) {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const body = Object.entries(rows).map(([label, show]) => line([label, ...columns.map(([, it]) => show(it))]));
  const head = [line(["", ...columns.map(([name]) => name)]), `|${"---|".repeat(columns.length + 1)}`];
  console.log([`### ${title}`, "", ...head, ...body, ""].join("\n"));
}

const selection = (name: string) => `selection.figures.all.${name}`;
const tasks = (name: string) => `tasks.figures.all.${name}`;
const hits = (ranker: string, form: string) => share(...[1, 5].map((k) => `search.${ranker}.all.${form}Hit${k}`));
const prompts = ["--ordinary-prompts", join(EVALS, "prompts.jsonl")];

const searchRows = {
  Skills: count("search.skills"),
  Queries: count("search.queries.length"),
  "Task text: Hit@1": interval("search.figures.all.taskHit1"),
  "Task text: Hit@5": interval("search.figures.all.taskHit5"),
  "BM25: Hit@1 / Hit@5": hits("bm25", "task"),
  "BM25 with bodies: Hit@1 / Hit@5": hits("bm25WithBodies", "task"),
  "Tasks with a right hint": percent("search.rightHints.all"),
  "Ordinary prompts with a hint": percent("search.needlessHints.all"),
};
printTable(
  "Search, on the queries of skills' authors",
  AUTHORS.map((name) => [name, evaluate(join(benchmark, "authors", name), ...prompts)]),
  searchRows,
);

const sizes: [string, Report][] = SIZES.map((size) => [
  `${thousands(size)} skills`,
  evaluate(benchmark, "--library", join(benchmark, `library-${size}`), ...prompts),
]);
const picks = evaluate(join(benchmark, "picks"));
printTable("Maintainers' picks, with no model", [["21 other projects", picks], ...sizes], {
  Skills: count("selection.skills"),
  "Picks that the library holds": summed("maintainerPicks"),
  Listed: share(selection("maintainerRecall")),
  "Listed or named": interval(selection("picksInView")),
});
printTable("Tasks in their projects, with no model", sizes, {
  "Tasks that the library can serve": needing("tasks.tasks"),
  "Skill listed": share(tasks("listed")),
  "Skill listed or named": interval(tasks("inView")),
  "Keyword search: Hit@1 / Hit@5": share(tasks("keywordsHit1"), tasks("keywordsHit5")),
  "BM25: Hit@1 / Hit@5": share("tasks.bm25.all.keywordsHit1", "tasks.bm25.all.keywordsHit5"),
  "Another stack first: skillsift / BM25": percent(tasks("otherStackFirst"), "tasks.bm25.all.otherStackFirst"),
  "Unlisted skill hinted": percent(tasks("rightHints")),
  "Only wrong hints": percent(tasks("wrongHints")),
  "Ordinary tasks with a hint": percent(tasks("needlessHints")),
});

const selectionRows = {
  "Needs that the library can serve": summed("needs"),
  F1: interval(selection("f1")),
  "Recall / precision": share(selection("recall"), selection("precision")),
  "F1 of BM25 / of all skills": share("selection.bm25.all.f1", "selection.allSkills.all.f1"),
  "Shortlist recall": share(selection("shortlistRecall")),
  "Skills listed / named, mean": whole(selection("selected"), selection("named")),
  "Request tokens, median": whole(selection("requestTokens")),
  "Section tokens with names, median": whole(selection("sectionTokens")),
  "Section tokens with all skills": whole("selection.allSkills.all.sectionTokens"),
};
printTable("Selection by the local ranker", sizes, selectionRows);
printTable(
  "Search, on SkillsBench's tasks",
  sizes.slice(0, 1).map(([, report]) => ["SkillsBench", report]),
  {
    ...searchRows,
    "Keywords: Hit@1 / Hit@5": hits("figures", "keywords"),
    "Keywords, BM25: Hit@1 / Hit@5": hits("bm25", "keywords"),
  },
);

const answers = (existsSync(ANSWERS) ? readdirSync(ANSWERS) : []).filter((name) => name.endsWith(".jsonl")).sort();
if (answers.length === 0) {
  console.error(`${ANSWERS} holds no recorded answers, so there are no figures for a strong model.`);
  process.exit(1);
}
const recorded = answers.flatMap((name) => ["--answers", join(ANSWERS, name)]);
const strong = evaluate(benchmark, "--library", join(benchmark, "library-1200"), "--reach", ...recorded);
printTable("Selection by a strong model", [["1,200 skills", strong]], {
  ...selectionRows,
  "Picks listed / listed or named": share(selection("maintainerRecall"), selection("picksInView")),
  "Tasks' skill listed / listed or named": share(tasks("listed"), tasks("inView")),
});
const side = (name: string): Report => at(strong, `reach.${name}.all`);
printTable(
  "Reach of a strong model, at 1,200 skills",
  [
    ["With skillsift", side("figures")],
    ["All skills listed", side("allSkills")],
  ],
  {
    "Right skill read": interval("reached"),
    "Another stack's skill read": percent("wrongStackReads"),
    Searched: percent("searches"),
    "Ordinary tasks with a read": percent("needlessReads"),
    "Ordinary tasks with a search": percent("needlessSearches"),
    "Tokens sent for a task, mean": whole("tokens"),
  },
);
