import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { choosing, listed, type Reply } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox, until } from "./support/sandbox.ts";

/** A whole session, to the end of its background check. */
async function quietSession(box: Sandbox): Promise<RpcSession> {
  const pi = new RpcSession(box);
  await pi.prompt("hello");
  await pi.idle();
  await pi.close();
  return pi;
}

async function cloned(t: TestContext) {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["a-teammates", "sourdough"]);
  box.model.onSelection = () => choosing("rust-style");
  return box;
}

test("a fresh clone gains the user's own fitting skills, and the file is untouched", async (t) => {
  const box = await cloned(t);
  const committed = readFileSync(box.selectionFile, "utf8");
  await box.pi("-p", "hello");
  assert.equal(box.model.selections.length, 0);
  const pi = new RpcSession(box);
  await pi.notice(/Added for you: rust-style/);
  await pi.prompt("hello");
  await quietSession(box);
  assert.deepEqual(box.model.turns.map(listed), [
    ["sourdough"],
    ["rust-style", "sourdough"],
    ["rust-style", "sourdough"],
  ]);
  assert.equal(box.model.selections.length, 1);
  assert.equal(readFileSync(box.selectionFile, "utf8"), committed);
});

test("an update never delays a prompt, and after one it waits for the next session", async (t) => {
  const box = await cloned(t);
  const answer = Promise.withResolvers<Reply>();
  box.model.onSelection = () => answer.promise;
  const pi = new RpcSession(box);
  await until(() => box.model.selections.length);
  await pi.prompt("first");
  await pi.status(/1 of 4 listed \(llm\), checking for more…$/);
  answer.resolve(choosing("rust-style"));
  await pi.notice(/from the next session: rust-style/);
  await pi.prompt("second");
  await box.pi("-p", "next session");
  assert.deepEqual(box.model.turns.map(listed), [["sourdough"], ["sourdough"], ["rust-style", "sourdough"]]);
  assert.ok(!pi.notices.some((notice) => /Waiting/.test(notice)));
});

test("a fitting skill or a new framework costs one request; an irrelevant skill or an ordinary commit none", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = () => choosing("rust-style");
  await box.pi("-p", "hello");
  box.skill("knitting", "Knit socks and scarves.");
  box.write(join(box.project, "src/report.rs"), "");
  box.write(join(box.project, "README.md"), "# Ledger\n\nKeeps accounts.\n");
  await quietSession(box);
  assert.equal(box.model.selections.length, 1);

  box.skill("tokio-tasks", "Async Rust with the Tokio runtime.");
  box.model.onSelection = () => choosing("tokio-tasks");
  await new RpcSession(box).notice(/Added for you: tokio-tasks/);
  box.write(join(box.project, "requirements.txt"), "django\n");
  box.write(join(box.project, "manage.py"), "");
  box.model.onSelection = () => choosing("django-views");
  await new RpcSession(box).notice(/Added for you: django-views/);
  await quietSession(box);
  assert.deepEqual(listed(box.model.turn(-1)), ["django-views", "knitting", "rust-style", "tokio-tasks"]);
  assert.match((await box.cli("why", "knitting")).stdout, /new|installed/);
  assert.equal(box.model.selections.length, 3);
});

for (const [settings, notice] of [
  [{ autoUpdate: false }, /may fit this project: rust-style/],
  [{ maxSkills: 1 }, /the budget is full: rust-style/],
] as const) {
  test(`with ${JSON.stringify(settings)} there is only a notice, once`, async (t) => {
    const box = await cloned(t);
    box.settings(settings);
    await new RpcSession(box).notice(notice);
    assert.ok(!(await quietSession(box)).notices.some((text) => notice.test(text)));
    assert.deepEqual(listed(box.model.turn(0)), ["sourdough"]);
    assert.equal(box.model.selections.length, 0);
  });
}

test("an update never undoes an edit", async (t) => {
  const box = await cloned(t);
  await box.cli("remove", "rust-style");
  await quietSession(box);
  assert.deepEqual(listed(box.model.turn(0)), ["sourdough"]);
  assert.equal(box.model.selections.length, 0);
});

test("with `model-or-local` the local ranker makes the update that the model fails", async (t) => {
  const box = await cloned(t);
  box.settings({ selector: "model-or-local" });
  box.model.onSelection = () => ({ status: 402, raw: "out of credit" });
  await new RpcSession(box).notice(/Added for you: rust-style/);
});

test("the project's own skills are listed outside `maxSkills`, and cost no request", async (t) => {
  const box = await Sandbox.create(t);
  const own = (name: string) => box.skill(name, "Our way of doing it.", join(box.project, ".claude/skills"));
  box.library();
  box.trust(true);
  box.settings({ maxSkills: 2 });
  ["house-a", "house-b"].forEach(own);
  box.model.onSelection = () => choosing("rust-style");
  await box.pi("-p", "hello");
  own("house-c");
  await quietSession(box);
  assert.deepEqual(listed(box.model.turn(1)), ["house-a", "house-b", "house-c", "rust-style"]);
  assert.equal(box.model.selections.length, 1);
});

test("a pin leaves no hole in the team's selection", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.settings({ always: ["rust-style"] });
  box.model.onSelection = () => choosing("rust-style");
  await box.pi("-p", "hello");
  assert.deepEqual(box.selection().skills, [{ name: "rust-style", why: "Fits rust-style" }]);
  box.settings({});
  await quietSession(box);
  assert.deepEqual([listed(box.model.turn(1)), box.model.selections.length], [["rust-style"], 1]);
});
