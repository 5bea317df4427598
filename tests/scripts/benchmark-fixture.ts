// Makes small repositories and a definition that pins them, for the tests of scripts/fetch-benchmark.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { TestContext } from "node:test";

const SCRIPT = join(import.meta.dirname, "../../scripts/fetch-benchmark");
const SOURCES = ["library", "task-skills", "picked-skills", "projects", "picking-projects", "queries", "authors"];
const LABELS = ["cases", "picks", "tasks", "queries"];

export type Tree = Record<string, string | { link: string }>;

export class Fixture {
  readonly root = mkdtempSync(join(tmpdir(), "skillsift-benchmark-"));
  readonly mirror = join(this.root, "mirror");
  /** Git may use no protocol but files, so no test can reach a network. */
  readonly #env = { PATH: process.env.PATH, HOME: this.root, GIT_CONFIG_NOSYSTEM: "1", GIT_ALLOW_PROTOCOL: "file" };

  constructor(context: TestContext) {
    context.after(() => rmSync(this.root, { recursive: true, force: true }));
    mkdirSync(this.mirror);
    for (const name of SOURCES) this.define(`sources/${name}`, []);
    for (const name of LABELS) this.define(`labels/${name}`, []);
    this.write("definition/labels/neutral.json", '["review"]\n');
  }

  write(path: string, text: string, mode?: number): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text, { mode });
  }

  define(name: string, rows: object[]): void {
    this.write(`definition/${name}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }

  /** Adds a commit to a repository of the mirror. It is made from objects, so it can hold what `git add` refuses. */
  commit(repository: string, tree: Tree): { repository: string; commit: string } {
    const folder = join(this.mirror, repository);
    mkdirSync(folder, { recursive: true });
    const git = (args: string[], input = "") => this.git(folder, args, input);
    const writeTree = (entries: [string, Tree[string]][]): string => {
      const topOf = (path: string) => path.replace(/\/.*/, "");
      const lines = [...new Set(entries.map(([path]) => topOf(path)))].map((name) => {
        const group = entries.filter(([path]) => topOf(path) === name);
        const content = group.find(([path]) => path === name)?.[1];
        if (content === undefined) {
          return `040000 tree ${writeTree(group.map(([path, each]) => [path.slice(name.length + 1), each]))}\t${name}\n`;
        }
        const [mode, text] = typeof content === "string" ? ["100644", content] : ["120000", content.link];
        return `${mode} blob ${git(["hash-object", "-w", "--stdin"], text)}\t${name}\n`;
      });
      return git(["mktree"], lines.join(""));
    };
    git(["init", "--quiet", "--bare", "--initial-branch=main"]);
    const parents = git(["for-each-ref", "--format=-p%(objectname)"]).split("\n").filter(Boolean);
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const commit = git([...identity, "commit-tree", "-m", "Test", ...parents, writeTree(Object.entries(tree))]);
    git(["update-ref", "HEAD", commit]);
    return { repository, commit };
  }

  git(folder: string, args: string[], input = ""): string {
    return execFileSync("git", args, { cwd: folder, env: this.#env, input, encoding: "utf8", stdio: "pipe" }).trim();
  }

  build(folder = "out", mirror = "mirror") {
    const args = [folder, "--mirror", mirror, "--definition", "definition"];
    return spawnSync(SCRIPT, args, { cwd: this.root, env: this.#env, encoding: "utf8", timeout: 120_000 });
  }

  /** The text of every ordinary file that was built, by path. */
  built(folder = "out"): Record<string, string> {
    const base = join(this.root, folder);
    const paths = readdirSync(base, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(base, join(entry.parentPath, entry.name)))
      .filter((path) => !path.startsWith(".fetch-benchmark"));
    return Object.fromEntries(paths.map((path) => [path, readFileSync(join(base, path), "utf8")]));
  }
}
