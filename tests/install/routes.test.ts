// Run by scripts/prove-install, which downloads what these tests need.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { everyAgent } from "../agents/support/every-agent.ts";
import { AgentSandbox } from "../agents/support/sandbox.ts";
import { choosing } from "../pi/support/model.ts";
import { REPO, type Sandbox } from "../pi/support/sandbox.ts";
import { Host } from "./host.ts";
import {
  assertListsSelection,
  assertMainJob,
  assertStandsAside,
  giveRust,
  newUser,
  pi,
  succeeds,
  surface,
} from "./user.ts";

const { PROVE_OLD_PIS = "", PROVE_TARBALLS, PROVE_WARM } = process.env;
const VERSION = JSON.parse(readFileSync(join(REPO, "package.json"), "utf8")).version;
const PLATFORM = `${process.platform}-${process.arch}`;
const BUILD_CACHE = join(REPO, "target/prove-install");

const scratch = mkdtempSync(join(tmpdir(), "skillsift-install-"));
const host = new Host(join(scratch, "source"));
const cargoInstalled = join(scratch, "cargo/bin/skillsift");

const gitSource = () => `git:${host.gitUrl}`;
const cloneOf = (box: Sandbox) => join(box.agentDir, "git/127.0.0.1/owner/skillsift");
const npmFolderOf = (box: Sandbox) => join(box.agentDir, "npm/node_modules");
const oldPi = (version: string) =>
  join(PROVE_OLD_PIS, version, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

before(async () => {
  await host.start();
  const box = await newUser(undefined, host);
  try {
    giveRust(box);
    await installCrate(box);
    host.serveTarballs(PROVE_TARBALLS || (await packNpm(box)));
  } finally {
    await box.dispose();
  }
});

after(() => {
  host.stop();
  rmSync(scratch, { recursive: true, force: true });
});

/** Installs from the packaged crate, which shows that it holds all that the build needs. */
async function installCrate(box: Sandbox): Promise<void> {
  box.env.CARGO_TARGET_DIR = BUILD_CACHE;
  await succeeds(box, ["cargo", "package", "--locked", "--no-verify", "--manifest-path", `${host.source}/Cargo.toml`]);
  // With the archive's own dates, cargo would take a cached build for fresh.
  await succeeds(box, ["tar", "-xmzf", join(BUILD_CACHE, `package/skillsift-${VERSION}.crate`), "-C", scratch]);
  const crate = join(scratch, `skillsift-${VERSION}`);
  await succeeds(box, ["cargo", "install", "--locked", "--path", crate, "--root", join(scratch, "cargo")]);
}

/** Another platform's package is there to be left out. */
async function packNpm(box: Sandbox): Promise<string> {
  const out = join(scratch, "npm");
  const binaries = [`${PLATFORM}=${cargoInstalled}`, `win32-x64=${box.write(join(box.root, "foreign"), "foreign")}`];
  await succeeds(box, ["node", join(host.source, "scripts/pack-npm.mjs"), out, ...binaries]);
  return out;
}

/** Installs, runs the main job and then `inspect`, and removes. */
async function proveRoute(box: Sandbox, source: string, inspect: () => Promise<void> | void): Promise<void> {
  const plain = await surface(box);
  await pi(box, "install", source);
  await assertMainJob(box);
  const { commands } = await surface(box);
  assert.deepEqual(commands, [...plain.commands, "skills"].sort(), "no prompt or skill of the package is a command");
  await inspect();
  await pi(box, "remove", source);
  assert.deepEqual(await surface(box), plain);
}

test("npm: works without Rust or install scripts, and brings only this platform's binary", async (t) => {
  const box = await newUser(t, host);
  box.env.npm_config_ignore_scripts = "true";
  const packages = () => readdirSync(npmFolderOf(box)).filter((name) => !name.startsWith("."));
  await proveRoute(box, "npm:skillsift", () => assert.deepEqual(packages(), ["skillsift", `skillsift-${PLATFORM}`]));
  assert.deepEqual(packages(), []);
});

test("npm: without optional dependencies, names the package that is missing", async (t) => {
  const box = await newUser(t, host);
  box.env.npm_config_omit = "optional";
  await pi(box, "install", "npm:skillsift");
  await assertStandsAside(box, new RegExp(`binary was not found.*skillsift-${PLATFORM}`));
});

test("an extension and a binary of different versions say so", async (t) => {
  const box = await newUser(t, host);
  await pi(box, "install", "npm:skillsift");
  const manifest = join(npmFolderOf(box), "skillsift/package.json");
  box.write(manifest, { ...JSON.parse(readFileSync(manifest, "utf8")), version: "99.0.0" });
  await assertStandsAside(box, new RegExp(`extension is version 99\\.0\\.0, but .* is version ${VERSION}`));
});

test("Pi 1.3.0 runs the main job", async (t) => {
  const box = await newUser(t, host);
  box.piScript = oldPi("1.3.0");
  await proveRoute(box, "npm:skillsift", async () => assert.equal(await pi(box, "--version"), "1.3.0\n"));
});

test("Pi 1.0.3 is told that it is too old", async (t) => {
  const box = await newUser(t, host);
  box.piScript = oldPi("1.0.3");
  await pi(box, "install", "npm:skillsift");
  await assertStandsAside(box, /needs Pi 1\.2\.0 or later, and this is 1\.0\.3/);
});

for (const version of [undefined, "1.3.0"]) {
  test(`git: without Rust, ${version ? `Pi ${version}` : "Pi"} installs and says what is missing`, async (t) => {
    const box = await newUser(t, host);
    if (version) box.piScript = oldPi(version);
    host.npmRequests.length = 0;
    assert.match(await pi(box, "install", gitSource()), /`cargo` is not on the PATH.*rustup\.rs/);
    assert.deepEqual(host.npmRequests, []);
    await assertStandsAside(box, /binary was not found.*rustup\.rs.*npm run build/);
  });
}

test("cargo install: gives the CLI, and the extension finds it on the PATH", async (t) => {
  const box = await newUser(t, host);
  box.env.PATH += delimiter + dirname(cargoInstalled);
  box.env.SKILLSIFT_SKIP_BUILD = "1";
  assert.equal(await succeeds(box, ["skillsift", "--version"]), `skillsift ${VERSION}\n`);
  await proveRoute(box, gitSource(), () => assert.ok(!existsSync(join(cloneOf(box), "target"))));
});

test("npm --global: gives the command, and `setup` needs neither Rust nor Pi's settings", async (t) => {
  const box = await newUser(t, host);
  const prefix = join(box.home, "global");
  await succeeds(box, ["npm", "install", "--global", "--ignore-scripts", "--prefix", prefix, "skillsift"]);
  const command = join(prefix, "bin/skillsift");
  assert.equal((await box.run([command, "no-such-command"])).code, 2);
  const plain = await surface(box);
  assert.match(await succeeds(box, [command, "setup"]), /^Pi: set up/);
  await assertMainJob(box);
  await succeeds(box, [command, "setup", "--remove"]);
  assert.deepEqual(await surface(box), plain);
});

test("cargo install: `setup` installs into every agent, which all use one selection", async (t) => {
  const box = await AgentSandbox.create(t);
  const agents = everyAgent(box);
  for (const agent of agents) box.library(agent.skillsDir);
  box.model.onSelection = () => choosing("rust-style");
  const descriptions = async (agent: (typeof agents)[number]) => {
    assert.equal((await agent.run("hello")).code, 0, agent.name);
    return ["Idiomatic Rust", "Bake sourdough"].map((text) => box.model.turns.at(-1)?.text.includes(text));
  };
  const setup = (...args: string[]) => box.run([cargoInstalled, "setup", "--json", ...args]);
  const plain = [];
  for (const agent of agents) plain.push(await descriptions(agent));

  const done = JSON.parse((await setup()).stdout).agents.map(({ agent, setUp }: any) => [agent, setUp]);
  assert.deepEqual(
    done,
    agents.map(({ name }) => [name, true]),
  );
  for (const agent of agents) assert.deepEqual(await descriptions(agent), [true, false], agent.name);
  assert.equal(box.model.selections.length, 1);

  assert.equal((await setup("--remove")).code, 0);
  for (const agent of agents) assert.deepEqual(await descriptions(agent), plain.shift(), agent.name);
});

test("git: builds the binary, keeps no build files, and builds again for a new commit", async (t) => {
  const box = await newUser(t, host);
  giveRust(box);
  if (PROVE_WARM) box.env.CARGO_TARGET_DIR = BUILD_CACHE;
  const target = join(cloneOf(box), "target");
  await proveRoute(box, gitSource(), async () => {
    assert.deepEqual(readdirSync(target, { recursive: true }), ["release", "release/skillsift"]);
    t.diagnostic(`the binary has ${statSync(join(target, "release/skillsift")).size} bytes`);
    host.pushVersion("99.0.0");
    box.env.CARGO_TARGET_DIR = BUILD_CACHE;
    // PI_OFFLINE turns `pi update` off. A second install takes the same steps: fetch, reset, clean, npm install.
    await pi(box, "install", gitSource());
    assert.equal(await succeeds(box, [join(target, "release/skillsift"), "--version"]), "skillsift 99.0.0\n");
    await assertListsSelection(box);
  });
  assert.ok(!existsSync(cloneOf(box)));
});
