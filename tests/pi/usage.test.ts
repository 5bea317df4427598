import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listed, readingOnRequest, section } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { REPO, type Sandbox, until, withSelection } from "./support/sandbox.ts";

const READ_SOURDOUGH = "read ~/.agents/skills/sourdough/SKILL.md";

async function sessionsOfEach(box: Sandbox): Promise<Record<string, number>> {
  const { skills } = JSON.parse((await box.cli("usage", "--json")).stdout);
  return Object.fromEntries(skills.map(({ name, sessions }: any) => [name, sessions]));
}

test("a skill that is read or invoked in two sessions is listed from the third, and never in a running one", async (t) => {
  const box = await withSelection(t);
  box.model.onTurn = readingOnRequest;
  const uses = [READ_SOURDOUGH, READ_SOURDOUGH, "/skill:django-views", "/skill:pdf-forms"];
  await box.pi("--no-session", "-p", ...uses);
  await box.pi("--no-session", "-p", ...uses, "read ~/gone/rust-style/SKILL.md", "one more");
  assert.deepEqual(new Set(box.model.turns.map(section)).size, 1);
  assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
  assert.deepEqual(await sessionsOfEach(box), { sourdough: 2, "django-views": 2, "pdf-forms": 2 });
  await box.pi("-p", "hello");
  assert.deepEqual(listed(box.model.turn(-1)), ["django-views", "pdf-forms", "rust-style", "sourdough"]);
  assert.match((await box.cli("why", "sourdough")).stdout, /2 sessions/);
});

test("a skill that the model prints with bash counts as used", async (t) => {
  const box = await withSelection(t);
  const command = "cat ~/.agents/skills/sourdough/SKILL.md | head";
  box.model.onTurn = (_, count) =>
    count > 1 ? { text: "Done." } : { toolCall: { name: "bash", arguments: { command } } };
  await box.pi("--no-session", "-p", "hello");
  assert.deepEqual(await sessionsOfEach(box), { sourdough: 1 });
});

test("sessions from before skillsift count, each once", async (t) => {
  const box = await withSelection(t);
  box.model.onTurn = readingOnRequest;
  box.extensions = [];
  await box.pi("-p", READ_SOURDOUGH, "/skill:django-views");
  await box.pi("-p", READ_SOURDOUGH);
  box.extensions = [REPO];
  const pi = new RpcSession(box, "--continue");
  await pi.prompt(READ_SOURDOUGH);
  await until(() => existsSync(join(box.home, ".local/state/skillsift/history.json")));
  await box.pi("-p", "hello");
  assert.deepEqual(listed(box.model.turn(-1)), ["rust-style", "sourdough"]);
  assert.deepEqual(await sessionsOfEach(box), { sourdough: 2, "django-views": 1 });
});

test("`learn: false` records nothing, and `usage --clear` forgets for good", async (t) => {
  const box = await withSelection(t);
  box.settings({ learn: false });
  await box.pi("--no-session", "-p", "/skill:django-views");
  box.settings({});
  for (const _ of [1, 2]) await box.pi("-p", "/skill:sourdough");
  assert.deepEqual(await sessionsOfEach(box), { sourdough: 2 });
  await box.pi("-p", "/skills usage --clear", "hello");
  assert.deepEqual([listed(box.model.turn(-1)), await sessionsOfEach(box)], [["rust-style"], {}]);
});

test("a session keeps its section through a new habit, a changed AGENTS.md, compaction, fork and resume", async (t) => {
  const box = await withSelection(t);
  for (let n = 0; n < 30; n++) box.skill(`topic-${n}`);
  box.settings({ maxNameTokens: 100 });
  box.piSettings({ compaction: { keepRecentTokens: 1 } });
  await box.pi("-p", "/skill:sourdough");
  const pi = new RpcSession(box);
  await pi.prompt("/skill:sourdough");
  const first = section(box.model.turn(1));
  assert.equal(first, section(box.model.turn(0)));
  assert.doesNotMatch(first, /topic-9/);
  box.write(join(box.project, "AGENTS.md"), "Always use topic-9.");
  await pi.prompt("second");
  const sessionPath = (await pi.request({ type: "get_state" })).data.sessionFile;
  const { entryId } = (await pi.request({ type: "get_fork_messages" })).data.messages.at(-1);
  for (const step of [{ type: "compact" }, { type: "fork", entryId }, { type: "switch_session", sessionPath }]) {
    assert.ok((await pi.request(step)).success);
    await pi.prompt("next");
    assert.equal(section(box.model.turn(-1)), first, step.type);
  }
  await pi.close();
  for (const flag of ["--session", "--fork"]) {
    await box.pi(flag, sessionPath, "-p", "again");
    assert.equal(section(box.model.turn(-1)), first, flag);
  }
  await box.pi("-p", "a new session");
  assert.deepEqual(listed(box.model.turn(-1)), ["rust-style", "sourdough"]);
  assert.match(section(box.model.turn(-1)), /topic-9/);
});
