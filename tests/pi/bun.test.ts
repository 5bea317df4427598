// Pi's standalone binary is Bun, whose child processes differ from Node's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { choosing, listed, named } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { isAlive, PI_PACKAGE, REPO, Sandbox, until } from "./support/sandbox.ts";

async function onBun(t: TestContext): Promise<Sandbox> {
  const box = await Sandbox.create(t);
  box.library();
  box.runtime = join(REPO, "node_modules/.bin/bun");
  box.piScript = join(PI_PACKAGE, "dist/bun/cli.js");
  box.env.DO_NOT_TRACK = "1";
  box.model.onSelection = () => choosing("rust-style", "pdf-forms");
  return box;
}

test("on Bun the list is filtered, Pi's flags count, and `pi -p` exits", async (t) => {
  const box = await onBun(t);
  const given = box.skill("given", undefined, box.root);
  for (const flags of [[], ["--skill", given]]) {
    assert.deepEqual(await box.pi(...flags, "-p", "hello"), { code: 0, stdout: "Done.\n", stderr: "" });
  }
  assert.deepEqual(box.model.turns.map(listed), [
    ["pdf-forms", "rust-style"],
    ["given", "pdf-forms", "rust-style"],
  ]);
  assert.deepEqual(named(box.model.turn(0)), ["django-views", "sourdough"]);
  assert.equal(box.model.selections.length, 1);
});

test("on Bun the server ends with its session", async (t) => {
  const pi = new RpcSession(await onBun(t));
  await pi.status(/2 of 4 listed \(llm\)/);
  const server = pi.runningServer();
  assert.ok(isAlive(server));
  await pi.close();
  await until(() => !isAlive(server));
});

for (const runtime of ["Bun", "Node"]) {
  test(`on ${runtime} a run that starts no session exits without waiting for a timer`, async (t) => {
    const box = runtime === "Bun" ? await onBun(t) : await Sandbox.create(t);
    // This stands for a command of Pi's that loads the extensions and ends without `process.exit`.
    // With long timers disarmed, a server that held it open would do so for good.
    const source = `process.title = "pi";
      const later = setTimeout;
      globalThis.setTimeout = (run, ms, ...args) => later(ms < 10_000 ? run : () => {}, ms, ...args);
      const sdk = await import(${JSON.stringify(join(PI_PACKAGE, "dist/index.js"))});
      const additionalExtensionPaths = [${JSON.stringify(REPO)}];
      await new sdk.DefaultResourceLoader({ cwd: ".", agentDir: sdk.getAgentDir(), additionalExtensionPaths }).reload();
      const { spawnSync } = await import("node:child_process");
      process.stdout.write(spawnSync("pgrep", ["-l", "-P", String(process.pid), "skillsift"]).stdout);`;
    const loaded = await box.run([box.runtime, box.write(join(box.root, "load.mjs"), source)]);
    assert.equal(loaded.code, 0);
    assert.match(loaded.stdout, /^\d+ skillsift\n$/);
    assert.match((await box.pi("--list-models")).stdout, /loopback +scripted/);
  });
}
