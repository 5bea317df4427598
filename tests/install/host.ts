import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { REPO } from "../pi/support/sandbox.ts";

const GIT_PATH = "/owner/skillsift.git";

/** A git host and an npm registry on loopback. The repository holds the checkout's files as they are now. */
export class Host {
  readonly source: string;
  /** What the registry has been asked for. */
  readonly npmRequests: string[] = [];
  url = "";
  readonly #npmFiles = new Map<string, Buffer | string>();
  readonly #server = createServer(({ url = "" }, response) => {
    const body = this.#read(new URL(url, this.url).pathname);
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });

  constructor(source: string) {
    this.source = source;
  }

  get gitUrl(): string {
    return `${this.url}${GIT_PATH}`;
  }

  async start(): Promise<void> {
    const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: REPO });
    for (const file of files.toString().split("\0")) {
      if (file && existsSync(join(REPO, file))) cpSync(join(REPO, file), join(this.source, file));
    }
    this.#git("init", "--quiet", "--initial-branch=main");
    this.#commit();
    await new Promise<void>((resolve) => this.#server.listen(0, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  serveTarballs(folder: string): void {
    for (const file of readdirSync(folder).filter((file) => file.endsWith(".tgz"))) {
      const bytes = readFileSync(join(folder, file));
      const manifest = JSON.parse(
        execFileSync("tar", ["-xzOf", join(folder, file), "package/package.json"]).toString(),
      );
      const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
      const { name, version } = manifest;
      const versions = { [version]: { ...manifest, dist: { tarball: `${this.url}/${file}`, integrity } } };
      this.#npmFiles.set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
      this.#npmFiles.set(`/${file}`, bytes);
    }
  }

  /** Commits a new version of the crate and the extension. */
  pushVersion(version: string): void {
    for (const file of ["Cargo.toml", "Cargo.lock", "package.json", "package-lock.json"]) {
      const text = readFileSync(join(this.source, file), "utf8");
      writeFileSync(join(this.source, file), text.replace(/("skillsift",?\s+"?version"?\W+)[^"]+/g, `$1${version}`));
    }
    this.#commit();
  }

  #read(path: string): Buffer | string | undefined {
    if (path.startsWith(GIT_PATH)) {
      // Git's "dumb" protocol needs only static files.
      const file = join(this.source, ".git", path.slice(GIT_PATH.length));
      return existsSync(file) ? readFileSync(file) : undefined;
    }
    this.npmRequests.push(path);
    return this.#npmFiles.get(path);
  }

  #commit(): void {
    this.#git("add", "--all");
    this.#git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "-m", "Snapshot");
    this.#git("repack", "-dq");
    this.#git("update-server-info");
  }

  #git(...args: string[]): void {
    execFileSync("git", args, { cwd: this.source, env: { PATH: process.env.PATH } });
  }
}
