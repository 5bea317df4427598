// A clone with only .claude/skills, which gives Pi no reason to ask about trust.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { listed, section } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { type Sandbox, withSelection } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const QUESTION = /Trust this project's skills\?[\s\S]*\.claude\/skills[\s\S]*Do not trust/;
const WITHHELD = /The skills in this project's \.claude\/skills are not read.*\/trust.*--approve/;

async function cloned(t: TestContext): Promise<Sandbox> {
  const box = await withSelection(t);
  box.skill("house-rules", undefined, join(box.project, ".claude/skills"));
  return box;
}

for (const [answer, keys, expected] of [
  ["yes", ["Enter"], ["house-rules", "rust-style"]],
  ["no", ["Down", "Enter"], ["rust-style"]],
] as const) {
  test(`the TUI asks before the first prompt goes out, and a ${answer} is remembered`, async (t) => {
    const box = await cloned(t);
    const first = new Terminal(box, box.piCommand("hello"));
    await first.shows(QUESTION);
    assert.equal(box.model.turns.length, 0);
    first.press(...keys);
    await first.shows(/Done\./);
    await new Terminal(box, box.piCommand("hello")).shows(/Done\./);
    assert.equal((await box.pi("-p", "hello")).stderr, "");
    assert.deepEqual(box.model.turns.map(listed), [expected, expected, expected]);
    assert.equal(section(box.model.turn(0)).includes("house-rules"), answer === "yes");
    assert.ok(!existsSync(join(box.agentDir, "trust.json")));
  });
}

test("Esc is no answer, so the skills are withheld and the next session asks again", async (t) => {
  const box = await cloned(t);
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(QUESTION);
  pi.press("Escape");
  await pi.shows(/are not\s+read/);
  await pi.submit("hello");
  await pi.shows(/Done\./);
  assert.doesNotMatch(section(box.model.turn(0)), /house-rules/);
  await new Terminal(box, box.piCommand()).shows(QUESTION);
});

test("print and RPC modes withhold the skills with one line", async (t) => {
  const box = await cloned(t);
  const { stderr } = await box.pi("-p", "first", "/skill:house-rules");
  assert.match(stderr, new RegExp(`^\\[Context-Skills\\] ${WITHHELD.source}.*\\n$`));
  const pi = new RpcSession(box);
  await pi.prompt("first");
  await pi.prompt("second");
  assert.equal(pi.notices.filter((notice) => WITHHELD.test(notice)).length, 1);
  assert.ok(!pi.events.some(({ method }) => method === "select"));
  assert.deepEqual(box.model.turns.map(listed), Array(4).fill(["rust-style"]));
  assert.doesNotMatch(JSON.stringify(box.model.turns), /(All about|Instructions of) house-rules/);
});
