import assert from "node:assert/strict";
import { chmodSync, cpSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listed, never } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { BINARY, isAlive, REPO, Sandbox, until, withSelection } from "./support/sandbox.ts";

const PIS_OWN = ["django-views", "rust-style", "sourdough"];
const FAST_CLOCK = "const every = setInterval; globalThis.setInterval = (tick, ms) => every(tick, ms / 20);";

function script(box: Sandbox, path: string, body: string) {
  chmodSync(box.write(path, `#!/bin/sh\n${body}\n`), 0o755);
  return path;
}

/** The extension alone, away from any build. */
function installCopy(box: Sandbox, version?: string) {
  const copy = join(box.root, "package");
  cpSync(join(REPO, "extension"), join(copy, "extension"), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(REPO, "package.json"), "utf8"));
  box.write(join(copy, "package.json"), { ...manifest, version: version ?? manifest.version });
  box.extensions = [copy];
  return copy;
}

for (const [fault, body, cause] of [
  ["is missing", undefined, /could not be started/],
  ["dies at once", "echo 'bad luck' >&2; exit 3", /exit code 3: bad luck/],
  ["prints nonsense", "echo hello; exec cat >/dev/null", /does not speak/],
  ["hangs", "exec sleep 600", /does not answer/],
] as const) {
  test(`if the binary ${fault}, Pi works, with one message`, async (t) => {
    const box = await withSelection(t);
    box.env.SKILLSIFT_BIN = join(box.root, "fake");
    if (body) script(box, box.env.SKILLSIFT_BIN, body);
    if (fault === "hangs") box.extensions.unshift(box.extension("fast-clock", FAST_CLOCK));
    const { code, stderr } = await box.pi("-p", "first", "second");
    assert.equal(code, 0);
    assert.deepEqual(box.model.turns.map(listed), [PIS_OWN, PIS_OWN]);
    assert.match(stderr, /^\[Context-Skills\] .*SKILLSIFT_BIN.*\n$/);
    assert.match(stderr, cause);
  });
}

test("the binary is found in the package, else on the PATH, and never in the project", async (t) => {
  const box = await withSelection(t);
  const copy = installCopy(box);
  box.env.SKILLSIFT_BIN = undefined;
  script(box, join(box.project, "skillsift"), "echo planted >&2; exit 1");
  box.env.PATH = `.::${box.env.PATH}`;
  assert.match((await box.pi("-p", "hello")).stderr, /binary was not found/);
  const onPath = script(box, join(box.root, "bin/skillsift"), `exec '${BINARY}' "$@"`);
  box.env.PATH += `:${join(box.root, "bin")}`;
  await box.pi("-p", "hello");
  script(box, onPath, "exit 1");
  mkdirSync(join(copy, "target/release"), { recursive: true });
  symlinkSync(BINARY, join(copy, "target/release/skillsift"));
  await box.pi("-p", "hello");
  assert.deepEqual(box.model.turns.map(listed), [PIS_OWN, ["rust-style"], ["rust-style"]]);
});

test("an extension and a binary of different versions say so", async (t) => {
  const box = await withSelection(t);
  installCopy(box, "99.0.0");
  assert.match((await box.pi("-p", "hello")).stderr, /extension is version 99\.0\.0, but .*skillsift is version \d/);
});

test("a crashed server is restarted three times, then given up with one message", async (t) => {
  const box = await withSelection(t);
  const pi = new RpcSession(box);
  for (let crashes = 0; crashes < 4; crashes++) {
    await pi.prompt("hello");
    process.kill(pi.runningServer(), "SIGKILL");
  }
  await pi.prompt("hello");
  await pi.prompt("hello");
  assert.deepEqual(box.model.turns.map(listed), [...Array(4).fill(["rust-style"]), PIS_OWN, PIS_OWN]);
  assert.equal(pi.notices.filter((notice) => /stopped \(SIGKILL\)/.test(notice)).length, 1);
  assert.equal(pi.serverPid(), undefined);
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`no process outlives a Pi that gets ${signal} during a selection`, async (t) => {
    const box = await Sandbox.create(t);
    box.library();
    box.model.onSelection = never;
    const pi = new RpcSession(box);
    await until(() => box.model.selections.length);
    const server = pi.runningServer();
    assert.ok(isAlive(server));
    pi.child.kill(signal);
    await until(() => !isAlive(server));
    assert.equal(box.selection(), undefined);
  });
}

test("half a surrogate pair in a prompt does not break the line to the server", async (t) => {
  const box = await withSelection(t);
  await new RpcSession(box).prompt("cut \ud83d \\ud83d \u2028 text");
  assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
});

test("the session uses the library that the server read while Pi was loading", async (t) => {
  const box = await withSelection(t);
  box.select(["pdf-forms"]);
  // The cache is written as the reading ends, for a large library whose files have been still for two seconds.
  const files = Array.from({ length: 1_000 }, (_, n) =>
    box.skill(`filler-${n}`, undefined, join(box.home, ".claude/skills")),
  );
  await until(() => files.every((file) => Date.now() - statSync(file).ctimeMs > 2_100));
  const [cache, skill] = [".cache/skillsift/frontmatter-pi", ".claude/skills/pdf-forms/SKILL.md"].map((path) =>
    JSON.stringify(join(box.home, path)),
  );
  const changeAfterReading = `const fs = await import("node:fs");
    for (let tries = 0; !fs.existsSync(${cache}) && tries < 1_000; tries++) await new Promise((go) => setTimeout(go, 25));
    fs.writeFileSync(${skill}, "---\\ndescription: Changed.\\n---\\n");`;
  box.extensions.push(box.extension("late", changeAfterReading));
  await box.pi("-p", "first");
  box.extensions.pop();
  await box.pi("-p", "second");
  const descriptions = box.model.turns.map(({ system }) => system.match(/<description>(\w+)/)?.[1]);
  assert.deepEqual(descriptions, ["Fill", "Changed"]);
});
