import { type ChildProcessWithoutNullStreams, execFileSync, spawn, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ScriptedModel } from "./model.ts";

export const REPO = join(import.meta.dirname, "../../..");
export const BINARY = process.env.SKILLSIFT_BIN ?? join(REPO, "target/debug/skillsift");
export const KEY = "plain-secret-of-the-provider";
export const PI_PACKAGE = join(REPO, "node_modules/@earendil-works/pi-coding-agent");
const PI = process.env.PI_UNDER_TEST ?? join(PI_PACKAGE, "dist/bundle/cli.js");

/** Only keeps a failing test from hanging. */
const LIFETIME_MS = 300_000;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A private home, a Rust project and a model on loopback. Real Pi runs in it with a cleared environment. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "skillsift-")));
  readonly home = join(this.root, "hóme #1");
  readonly agentDir = join(this.home, ".pi/agent");
  readonly project = join(this.home, "my prójèct");
  readonly selectionFile = join(this.project, ".pi/skills-selection.json");
  readonly model = new ScriptedModel();
  readonly env: Record<string, string | undefined> = {
    HOME: this.home,
    PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    LANG: "C.UTF-8",
    PI_OFFLINE: "1",
    SKILLSIFT_BIN: BINARY,
  };
  cwd = this.project;
  runtime = process.execPath;
  piScript = PI;
  /** What Pi loads with `-e`, in order. */
  extensions = [REPO];
  readonly #cleanUps: (() => void)[] = [];
  baseUrl = "";

  static async create(test?: TestContext): Promise<Sandbox> {
    const box = new Sandbox();
    test?.after(() => box.dispose());
    box.baseUrl = await box.model.start();
    box.defineModel({});
    box.piSettings({});
    mkdirSync(join(box.project, ".git"), { recursive: true });
    box.write(join(box.project, "Cargo.toml"), '[package]\nname = "ledger"\n\n[dependencies]\ntokio = "1"\n');
    box.write(join(box.project, "src/main.rs"), "fn main() {}\n");
    return box;
  }

  onDispose(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  async dispose(): Promise<void> {
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.model.stop();
    // A Pi that is still ending may write once more.
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Objects are written as JSON. */
  write(path: string, content: string | Buffer | object): string {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  }

  defineModel(overrides: object): void {
    const models = [{ id: "scripted", contextWindow: 100_000_000, maxTokens: 16_000, ...overrides }];
    const provider = { baseUrl: this.baseUrl, api: "openai-completions", apiKey: KEY, models };
    this.write(join(this.agentDir, "models.json"), { providers: { loopback: provider } });
  }

  piSettings(settings: object): void {
    const defaults = { defaultProvider: "loopback", defaultModel: "scripted", quietStartup: true };
    this.write(join(this.agentDir, "settings.json"), { ...defaults, retry: { enabled: false }, ...settings });
  }

  settings(settings: object): void {
    this.write(join(this.agentDir, "skillsift.json"), settings);
  }

  trust(isTrusted: boolean): void {
    this.write(join(this.agentDir, "trust.json"), { [this.project]: isTrusted });
  }

  skill(name: string, description = `All about ${name}.`, root = join(this.agentDir, "skills"), more = ""): string {
    const text = `---\nname: ${name}\ndescription: ${description}\n${more}---\n\nInstructions of ${name}.\n`;
    return this.write(join(root, name, "SKILL.md"), text);
  }

  /** Writes another extension, whose factory has this body. */
  extension(name: string, body: string): string {
    return this.write(join(this.root, `${name}.js`), `export default async (pi) => { ${body} };`);
  }

  /** Runs real Git in the working directory, and gives what it printed. */
  git(...args: string[]): string {
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];
    const env = { ...this.env, GIT_CONFIG_NOSYSTEM: "1" };
    return execFileSync("git", [...author, ...args], { cwd: this.cwd, env, encoding: "utf8", stdio: "pipe" });
  }

  /** Makes the project a real repository, with all its files committed. */
  commitAll(): void {
    this.git("init", "--quiet");
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", "Work");
  }

  /** Puts a `pi` command on the PATH. */
  installPi(): void {
    const words = this.piCommand().map((word) => `'${word}'`);
    chmodSync(this.write(join(this.root, "bin/pi"), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`), 0o755);
    this.env.PATH += `${delimiter}${join(this.root, "bin")}`;
  }

  /** Four skills, of which one fits the project. */
  library(): void {
    this.skill("rust-style", "Idiomatic Rust, with ownership, errors and traits.");
    this.skill("django-views", "Django views, forms and models in Python.");
    this.skill("pdf-forms", "Fill in, merge and split PDF files and forms.", join(this.home, ".claude/skills"));
    this.skill("sourdough", "Bake sourdough bread.", join(this.home, ".agents/skills"));
  }

  select(names: string[], more: object = {}): void {
    const skills = names.map((name) => ({ name, why: `Fits ${name}` }));
    this.write(this.selectionFile, { version: 2, selectionMethod: "llm", skills, added: [], removed: [], ...more });
  }

  selection(): any {
    return existsSync(this.selectionFile) ? JSON.parse(readFileSync(this.selectionFile, "utf8")) : undefined;
  }

  piCommand(...args: string[]): string[] {
    return [this.runtime, this.piScript, ...this.extensions.flatMap((path) => ["-e", path]), ...args];
  }

  spawn([program = "", ...args]: string[]): ChildProcessWithoutNullStreams {
    const child = spawn(program, args, { cwd: this.cwd, env: this.env, timeout: LIFETIME_MS, killSignal: "SIGKILL" });
    child.stdout.setEncoding("utf8");
    child.stderr.setEncoding("utf8");
    this.onDispose(() => child.kill("SIGKILL"));
    return child;
  }

  async run(command: string[]): Promise<Finished> {
    const child = this.spawn(command);
    child.stdin.end();
    const closed = new Promise<number | null>((resolve) => child.on("close", resolve));
    const [stdout, stderr] = await Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
    return { code: await closed, stdout: stdout.join(""), stderr: stderr.join("") };
  }

  pi(...args: string[]): Promise<Finished> {
    return this.run(this.piCommand(...args));
  }

  cli(...args: string[]): Promise<Finished> {
    return this.run([BINARY, ...args]);
  }
}

export async function withSelection(test: TestContext): Promise<Sandbox> {
  const box = await Sandbox.create(test);
  box.library();
  box.select(["rust-style"]);
  return box;
}

export function isAlive(pid: number): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}

/** Polls until `probe` gives something. The limit only keeps a failing test from hanging. */
export async function until<T>(probe: () => T, describe: () => string = () => String(probe)): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 40_000; Date.now() < deadline; await sleep(25)) {
    const found = probe();
    if (found) return found;
  }
  throw new Error(`never came true: ${describe()}`);
}
