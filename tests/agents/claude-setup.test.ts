import assert from "node:assert/strict";
import { chmodSync, copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY } from "../pi/support/sandbox.ts";
import { Claude } from "./support/claude.ts";
import { entries, listings, RUST_STYLE, withSkillsift } from "./support/claude-listing.ts";
import { AgentSandbox } from "./support/sandbox.ts";

const WITH_NOTICES = ["--output-format", "stream-json", "--verbose"];

test("setup changes nothing twice or in a dry run, doctor checks it, and removal restores the settings", async (t) => {
  const box = await AgentSandbox.create(t);
  const claude = new Claude(box);
  const data = join(box.home, `it's "data"`);
  box.env.XDG_DATA_HOME = data;
  box.library(claude.skillsDir);
  const hooks = JSON.stringify({ UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo My own hook." }] }] });
  const before = `{\n\t"theme":"dark", "hooks": ${hooks}\n}`;
  box.write(claude.configFile, before);
  const everything = async () => (await box.run(["find", box.home, "-printf", "%p %T@\n"])).stdout;
  const changes = async (...flags: string[]) =>
    JSON.parse((await box.cli("setup", "claude", "--json", ...flags)).stdout).agents[0].changes;
  const doctor = async () => (await box.cli("--agent", "claude", "doctor")).stdout;

  const untouched = await everything();
  const planned = await changes("--dry-run");
  assert.equal(await everything(), untouched);
  assert.deepEqual(await changes(), planned);
  const installed = await everything();
  assert.deepEqual(await changes(), []);
  assert.equal(await everything(), installed);

  await claude.command("plugin", "disable", "skillsift@skillsift");
  assert.match(await doctor(), /claude plugin enable/);
  await changes();
  const local = box.write(join(box.project, ".claude/settings.local.json"), { disableAllHooks: true });
  assert.match(await doctor(), /disableAllHooks/);
  rmSync(local);
  assert.doesNotMatch(await doctor(), /claude plugin|disableAllHooks/);
  await claude.run("Hello");
  assert.match(box.model.turns[0]?.text ?? "", /My own hook\./);
  assert.match(box.model.turns[0]?.text ?? "", /<more_skills>/);

  await changes("--remove");
  assert.equal(readFileSync(claude.configFile, "utf8"), before);
  assert.ok(!existsSync(join(data, "skillsift")));
  await claude.run("Hello");
  assert.match(listings(box.model.turns[1])[0] ?? "", /Bake sourdough bread/);
});

test("removal keeps later settings, and settings that are not JSON are left alone", async (t) => {
  const { box, claude } = await withSkillsift(t);
  box.write(claude.configFile, { ...JSON.parse(readFileSync(claude.configFile, "utf8")), theme: "light" });

  await box.cli("setup", "claude", "--remove");
  assert.equal(JSON.parse(readFileSync(claude.configFile, "utf8")).theme, "light");
  assert.doesNotMatch(readFileSync(claude.configFile, "utf8"), /skillsift/);

  const commented = '// Mine.\n{ "theme": "dark" }';
  box.write(claude.configFile, commented);
  const { code, stdout, stderr } = await box.cli("setup", "claude");
  assert.equal(code, 1);
  assert.match(stdout + stderr, /settings\.json.*invalid JSON/);
  assert.equal(readFileSync(claude.configFile, "utf8"), commented);
});

test("with a model that refuses, or a binary that crashes, hangs or is gone, skills stay within reach", async (t) => {
  const { box, claude } = await withSkillsift(t);
  const binary = join(box.root, "skillsift");
  copyFileSync(BINARY, binary);
  await box.run([binary, "setup", "claude"]);

  box.model.onSelection = () => ({ status: 401 });
  assert.match((await claude.run("Hello", ...WITH_NOTICES)).stdout, /ui_log.*401/);
  assert.match(listings(box.model.turns[0])[0] ?? "", /^django-views pdf-forms rust-style sourdough$/m);

  rmSync(binary);
  assert.match((await claude.resume("Go on", ...WITH_NOTICES)).stdout, /ui_log.*skillsift failed/);
  assert.ok(entries(listings(box.model.turns[1])[0]).includes("sourdough"), listings(box.model.turns[1])[0]);

  for (const script of ["kill -SEGV $$", "exec sleep 600"]) {
    chmodSync(box.write(binary, `#!/bin/sh\n${script}\n`), 0o755);
    const { code, stdout } = await claude.run("Hello", ...WITH_NOTICES);
    assert.equal(code, 0);
    assert.match(stdout, /ui_log.*skillsift failed/);
    assert.ok(listings(box.model.turns.at(-1))[0]?.includes(RUST_STYLE));
  }
  assert.equal(box.model.turns.length, 4);
});

test("in the shell, a refused key is named before the time limit", async (t) => {
  const { box } = await withSkillsift(t);
  box.settings({ timeoutSeconds: 45 });
  box.model.onSelection = () => ({ status: 401 });
  const { code, stderr } = await box.cli("--agent", "claude", "reset");
  assert.equal(code, 1);
  assert.match(stderr, /401/);
});
