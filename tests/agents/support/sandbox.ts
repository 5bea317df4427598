import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { BINARY, type Finished, Sandbox as PiSandbox, REPO } from "../../pi/support/sandbox.ts";
import { RecordingModel } from "./model.ts";
import { AgentTerminal } from "./terminal.ts";

/** This limit only keeps a failing test from hanging. */
const RUN_LIMIT_MS = 120_000;

/** A private home, a Rust project in Git and one model for all agents. Commands run with a cleared environment. */
export class AgentSandbox {
  readonly #base = new PiSandbox();
  readonly root = this.#base.root;
  readonly home = this.#base.home;
  readonly project = this.#base.project;
  readonly selectionFile = this.#base.selectionFile;
  /** The first folder of the PATH, with a link for each command. Removing a link uninstalls that agent. */
  readonly bin = join(this.root, "bin");
  readonly env = this.#base.env;
  readonly model = new RecordingModel();

  readonly write = this.#base.write.bind(this.#base);
  readonly settings = this.#base.settings.bind(this.#base);
  readonly select = this.#base.select.bind(this.#base);
  readonly selection = this.#base.selection.bind(this.#base);
  readonly onDispose = this.#base.onDispose.bind(this.#base);
  readonly dispose = this.#base.dispose.bind(this.#base);

  private constructor() {}

  static async create(test?: TestContext): Promise<AgentSandbox> {
    requireLoopbackOnly();
    const box = new AgentSandbox();
    test?.after(box.dispose);
    await box.model.start();
    box.onDispose(() => box.model.stop());
    box.#prepareEnvironment();
    box.#prepareProject();
    box.#base.baseUrl = `${box.model.url}/v1`;
    box.#base.defineModel({});
    box.#base.piSettings({});
    return box;
  }

  get cwd(): string {
    return this.#base.cwd;
  }

  set cwd(folder: string) {
    this.#base.cwd = folder;
  }

  /** Writes `root/name/SKILL.md`, whose body is "Instructions of NAME.". `more` is further lines of frontmatter. */
  skill(root: string, name: string, description?: string, more?: string): string {
    return this.#base.skill(name, description, root, more);
  }

  /** Four skills, of which the first fits the project. Gives their names. */
  library(root: string): string[] {
    const descriptions = {
      "rust-style": "Idiomatic Rust, with ownership, errors and traits.",
      "django-views": "Django views, forms and models in Python.",
      "pdf-forms": "Fill in, merge and split PDF files and forms.",
      sourdough: "Bake sourdough bread.",
    };
    for (const [name, description] of Object.entries(descriptions)) this.skill(root, name, description);
    return Object.keys(descriptions);
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.cwd, env: this.env, encoding: "utf8" });
  }

  cli(...args: string[]): Promise<Finished> {
    return this.run([BINARY, ...args]);
  }

  /** The command gets a process group of its own, so that the hooks and servers that it starts end with the test. */
  async run([program = "", ...args]: string[], stdin = ""): Promise<Finished> {
    const child = spawn(program, args, { cwd: this.cwd, env: { ...this.env, PWD: this.cwd }, detached: true });
    await once(child, "spawn");
    this.onDispose(() => spawnSync("kill", ["-KILL", "--", `-${child.pid}`]));
    // A command may end without reading its input.
    child.stdin.on("error", () => {}).end(stdin);
    const closed = once(child, "close", { signal: AbortSignal.timeout(RUN_LIMIT_MS) }).catch((cause) => {
      throw new Error(`never ended: ${program} ${args.join(" ")}`, { cause });
    });
    const [[code], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
    return { code, stdout, stderr };
  }

  /** Only the newest terminal of a sandbox can be read and typed in. */
  terminal(command: string[]): AgentTerminal {
    return new AgentTerminal(this.#base, command);
  }

  #prepareEnvironment(): void {
    const temporary = join(this.root, "tmp");
    for (const folder of [this.bin, temporary]) mkdirSync(folder);
    const link = (name: string, target: string) => symlinkSync(target, join(this.bin, name));
    link("node", process.execPath);
    for (const name of ["pi", "claude", "codex", "opencode"]) link(name, join(REPO, "node_modules/.bin", name));
    for (const name of ["git", "rg"]) link(name, systemCommand(name));
    Object.assign(this.env, { PATH: [this.bin, "/usr/bin", "/bin"].join(delimiter), TMPDIR: temporary });
    // An adapter has to find the binary as it does for a person.
    delete this.env.SKILLSIFT_BIN;
  }

  #prepareProject(): void {
    this.write(join(this.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    this.write(join(this.project, "Cargo.toml"), '[package]\nname = "ledger"\n\n[dependencies]\ntokio = "1"\n');
    this.write(join(this.project, "src/main.rs"), "fn main() {}\n");
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("add", ".");
    this.git("commit", "--quiet", "--message=Start");
  }
}

/** Interfaces alone are not enough: a machine that is offline now may be online in a moment. */
function requireLoopbackOnly(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (process.env.LOOPBACK_ONLY === "1" && addresses.every((address) => address?.internal)) return;
  throw new Error("Agents run only where no network is within reach. Put scripts/loopback-only before this command.");
}

function systemCommand(name: string): string {
  const path = spawnSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).stdout.trim();
  if (!path) throw new Error(`\`${name}\` is not on the PATH. scripts/test installs it.`);
  return path;
}
