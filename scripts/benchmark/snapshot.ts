// Downloads one commit and reads its objects. Nothing is checked out, so no hook, filter or link takes effect.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { nameOf, type Pin } from "./definition.ts";

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "maintenance.auto=false",
  // A deleted repository looks like a private one, and must not stop the run at a login.
  "credential.interactive=false",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=120",
  // Otherwise the server takes it that we have the files of the commit that we have.
  "fetch.negotiationAlgorithm=noop",
];
const KINDS: Record<string, Entry["kind"]> = { "120000": "link", "160000": "submodule" };

export interface Entry {
  kind: "file" | "link" | "submodule";
  objectId: string;
}

export class Snapshot {
  /** By path, in Git's order. */
  readonly entries = new Map<string, Entry>();
  readonly #gitFolder: string;
  readonly #address: string;
  readonly #commit: string;

  /** `server` is a URL or an absolute path. A commit that `downloads` holds already is not fetched again. */
  static async open(pin: Pin, server: string, downloads: string): Promise<Snapshot> {
    const snapshot = new Snapshot(pin, server, downloads);
    await snapshot.#downloadTree();
    await snapshot.#listTree();
    return snapshot;
  }

  private constructor(pin: Pin, server: string, downloads: string) {
    this.#gitFolder = join(downloads, nameOf(pin));
    this.#address = `${server.replace(/\/$/, "")}/${pin.repository}`;
    this.#commit = pin.commit;
  }

  /** Returns each path's bytes, and downloads in one request those that are not here yet. A link gives its target's name. */
  async read(paths: string[]): Promise<Map<string, Buffer>> {
    const objectIds = paths.map((path) => {
      const entry = this.entries.get(path);
      if (!entry) throw new Error(`the commit has no file ${path}`);
      return entry.objectId;
    });
    const objects = await this.#git(["rev-list", "--objects", "--no-object-names", "--missing=print", this.#commit]);
    const listed = new Set(objects.toString().split("\n"));
    const missing = objectIds.filter((id) => listed.has(`?${id}`));
    if (missing.length > 0) await this.#fetch(["--stdin", "origin"], missing);

    const output = await this.#git(["cat-file", "--batch"], objectIds);
    const contents = new Map<string, Buffer>();
    let offset = 0;
    for (const path of paths) {
      const start = output.indexOf("\n", offset) + 1;
      const [, type, size] = output.toString("utf8", offset, start - 1).split(" ");
      if (type !== "blob") throw new Error(`the server did not send ${path}`);
      contents.set(path, output.subarray(start, start + Number(size)));
      offset = start + Number(size) + 1;
    }
    return contents;
  }

  async #downloadTree(): Promise<void> {
    const finished = join(this.#gitFolder, "finished");
    if (existsSync(finished)) return;
    // An interrupted download can leave locks behind.
    rmSync(this.#gitFolder, { recursive: true, force: true });
    mkdirSync(this.#gitFolder, { recursive: true });
    await this.#git(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
    await this.#fetch(["--depth=1", "origin", `${this.#commit}:refs/pinned`]);
    writeFileSync(finished, "");
  }

  async #listTree(): Promise<void> {
    const listing = await this.#git(["ls-tree", "-r", "-z", "--full-tree", this.#commit]);
    for (const [, mode = "", objectId = "", path = ""] of listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
      this.entries.set(path, { kind: KINDS[mode] ?? "file", objectId });
    }
  }

  /** A server that cannot leave files out sends them all, which works too. */
  async #fetch(args: string[], input?: string[]): Promise<void> {
    const options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--filter=blob:none"];
    // For a folder we start the server ourselves, so we can let it leave files out.
    if (isAbsolute(this.#address)) options.push("--upload-pack=git -c uploadpack.allowFilter=true upload-pack");
    await this.#git(["fetch", ...options, ...args], input);
  }

  #git(args: string[], input: string[] = []): Promise<Buffer> {
    const settings = [...SETTINGS, `remote.origin.url=${this.#address}`].flatMap((setting) => ["-c", setting]);
    const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", GIT_NO_LAZY_FETCH: "1" };
    return new Promise((resolve, reject) => {
      const child = execFile(
        "git",
        [`--git-dir=${this.#gitFolder}`, ...settings, ...args],
        { env, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY },
        (error, stdout, stderr) => {
          if (error) reject(new Error(/^fatal: (.*)/m.exec(stderr.toString())?.[1] ?? error.message));
          else resolve(stdout);
        },
      );
      // If Git stops before it has read its input, its exit status says why.
      child.stdin?.on("error", () => {}).end(input.map((line) => `${line}\n`).join(""));
    });
  }
}
