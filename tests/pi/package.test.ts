// The quick checks of packaging. scripts/prove-install does the real installs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { REPO, Sandbox } from "./support/sandbox.ts";

const read = (file: string) => readFileSync(join(REPO, file), "utf8");
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((found) => found[1] as string);
const manifest = JSON.parse(read("package.json"));

/** Stands in for cargo: leaves a binary and a build file where cargo would, and reports the binary. */
const WORKING_CARGO = `target=\${CARGO_TARGET_DIR:-$PWD/target}
while [ $# -gt 0 ]; do [ "$1" = --target-dir ] && target=$2; shift; done
mkdir -p "$target/release/deps"
echo built > "$target/release/skillsift"
echo '{"executable":null}'
echo '{"executable":"'"$target"'/release/skillsift"}'
echo '{"reason":"build-finished"}'`;

async function cloneWithCargo(t: TestContext, cargo: string | undefined) {
  const box = await Sandbox.create(t);
  const clone = join(box.home, "clone");
  for (const file of ["scripts/build.mjs", "Cargo.toml"]) cpSync(join(REPO, file), join(clone, file));
  box.env.PATH = join(box.root, "bin");
  if (cargo) chmodSync(box.write(join(box.root, "bin/cargo"), `#!/bin/sh\nPATH=/usr/bin:/bin\n${cargo}\n`), 0o755);
  const build = (event = "postinstall") => {
    box.env.npm_lifecycle_event = event;
    return box.run([process.execPath, join(clone, "scripts/build.mjs")]);
  };
  return { box, build, target: join(clone, "target") };
}

test("the crate, the package and their lock files have one version", () => {
  const crate = /name = "skillsift"\r?\nversion = "(.*)"/g;
  const lock = JSON.parse(read("package-lock.json"));
  const versions = [...captures(read("Cargo.toml"), crate), ...captures(read("Cargo.lock"), crate), lock.version];
  assert.deepEqual(versions, Array(3).fill(manifest.version));
});

test("an install downloads nothing, and what the extension imports from Pi is a peer", () => {
  const { "": _root, ...locked } = JSON.parse(read("package-lock.json")).packages;
  const installed = Object.keys(locked).filter((name) => !locked[name].dev);
  assert.deepEqual([installed, manifest.dependencies, manifest.optionalDependencies], [[], undefined, undefined]);
  const sources = globSync("extension/**/*.ts", { cwd: REPO }).map(read).join("\n");
  const imported = captures(sources, /(?:from |import\()"(?!node:|\.)(.*?)"/g);
  assert.deepEqual(manifest.peerDependencies, Object.fromEntries(imported.map((name) => [name, "*"])));
});

test("the crate includes every file that is compiled in", () => {
  const included: string[] = JSON.parse(captures(read("Cargo.toml"), /^include = (\[[^\]]*\])/gm).join(""));
  const compiledIn = globSync("src/**/*.rs", { cwd: REPO }).flatMap((file) =>
    captures(read(file), /include_(?:str|bytes)!\(\s*"(.*?)"/g).map((path) => join("/", dirname(file), path)),
  );
  assert.ok(compiledIn.includes("/prompts/select.md"));
  const leftOut = compiledIn.filter((path) => !included.some((entry) => `${path}/`.startsWith(`${entry}/`)));
  assert.deepEqual(leftOut, []);
});

test("the npm package has no script, and needs just the platforms that the workflow builds", async (t) => {
  const box = await Sandbox.create(t);
  box.env.PATH = process.env.PATH;
  box.env.npm_config_update_notifier = "false";
  const binary = box.write(join(box.root, "binary"), "binary");
  const pack = (...pairs: string[]) =>
    box.run([process.execPath, join(REPO, "scripts/pack-npm.mjs"), box.root, ...pairs]);
  const tar = (flags: string, name: string, ...members: string[]) =>
    execFileSync("tar", [flags, join(box.root, `${name}-${manifest.version}.tgz`), ...members], { encoding: "utf8" });

  assert.match((await pack(`amiga-m68k=${binary}`)).stderr, /amiga-m68k.* names no platform/);
  assert.equal((await pack(`linux-x64=${binary}`, `win32-x64=${binary}`)).code, 0);
  assert.match(tar("-tvzf", "skillsift-linux-x64"), /^-rwxr-xr-x.* package\/bin\/skillsift$/m);
  assert.match(tar("-tzf", "skillsift-win32-x64"), /^package\/bin\/skillsift\.exe$/m);
  const packed = JSON.parse(tar("-xzOf", "skillsift", "package/package.json"));
  assert.deepEqual([packed.scripts, packed.private, packed.pi], [undefined, undefined, manifest.pi]);
  const built = captures(read(".github/workflows/release.yml"), /\{ platform: (.*?),/g);
  const needed = Object.fromEntries(built.map((platform) => [`skillsift-${platform}`, manifest.version]));
  assert.deepEqual(packed.optionalDependencies, needed);
});

test("a build in a fresh clone leaves only the binary", async (t) => {
  const { build, target } = await cloneWithCargo(t, WORKING_CARGO);
  for (const event of ["postinstall", "build"]) {
    assert.equal((await build(event)).code, 0);
    assert.deepEqual(readdirSync(target, { recursive: true }), ["release", "release/skillsift"]);
  }
});

test("a build uses and keeps a developer's build files", async (t) => {
  const { box, build, target } = await cloneWithCargo(t, WORKING_CARGO);
  box.write(join(target, "debug/skillsift"), "debug");
  await build();
  const files = readdirSync(target, { recursive: true }).sort();
  assert.deepEqual(files, ["debug", "debug/skillsift", "release", "release/deps", "release/skillsift"]);
});

test("with CARGO_TARGET_DIR, the new binary still replaces the package's", async (t) => {
  const { box, build, target } = await cloneWithCargo(t, WORKING_CARGO);
  box.env.CARGO_TARGET_DIR = join(box.root, "elsewhere");
  const binary = box.write(join(target, "release/skillsift"), "old");
  await build();
  assert.equal(readFileSync(binary, "utf8"), "built\n");
  assert.ok(existsSync(join(box.root, "elsewhere/release/deps")));
});

for (const [fault, cargo, message] of [
  ["is missing", undefined, /`cargo` is not on the PATH.*Rust 1\.\d+ or later/],
  ["fails", `${WORKING_CARGO}\necho 'no linker' >&2; exit 101`, /no linker.*`cargo build` failed.*C compiler/s],
] as const) {
  test(`if cargo ${fault}, the install goes on and says so, but \`npm run build\` fails`, async (t) => {
    const { build, target } = await cloneWithCargo(t, cargo);
    const { code, stderr } = await build();
    assert.equal(code, 0);
    assert.match(stderr, message);
    assert.deepEqual(globSync("*", { cwd: target }), []);
    assert.equal((await build("build")).code, 1);
  });
}

test("SKILLSIFT_SKIP_BUILD=1 skips the build", async (t) => {
  const { box, build, target } = await cloneWithCargo(t, WORKING_CARGO);
  box.env.SKILLSIFT_SKIP_BUILD = "1";
  assert.deepEqual(await build(), { code: 0, stdout: "", stderr: "" });
  assert.ok(!existsSync(target));
});
