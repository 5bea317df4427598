import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { choosing, listed, named } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox } from "./support/sandbox.ts";

async function repository(t: TestContext): Promise<Sandbox> {
  const box = await Sandbox.create(t);
  box.library();
  box.commitAll();
  box.model.onSelection = () => choosing("rust-style");
  return box;
}

test("a first session leaves `git status` clean until `share`, and its notice says so", async (t) => {
  const box = await repository(t);
  const pi = new RpcSession(box);
  const notice = await pi.notice(/listed \(llm\)/);
  assert.deepEqual(notice.replace(/~\d+/, "~N").split("\n"), [
    "[Context-Skills] 1 of 4 listed (llm), saving ~N tokens per request: rust-style",
    "The model can still open the others. `/skills edit` changes this list.",
    "`/skills add --global NAME` keeps a skill listed in every project.",
    "Git does not see the selection file until you run `/skills share`.",
  ]);
  await pi.prompt("hello");
  await pi.skills("add sourdough");
  assert.deepEqual([box.selection().added, box.git("status", "--porcelain")], [["sourdough"], ""]);
  await pi.skills("share");
  assert.equal(box.git("status", "--porcelain", "-uall"), "?? .pi/skills-selection.json\n");
});

for (const first of ["main", "linked"]) {
  test(`worktrees share a selection that the ${first} one made, and can be removed`, async (t) => {
    const box = await repository(t);
    const linked = join(box.home, "linked");
    box.git("worktree", "add", "--quiet", linked);
    const [here, there] = first === "main" ? [box.project, linked] : [linked, box.project];
    box.cwd = here;
    await box.pi("-p", "hello");
    await box.cli("add", "sourdough");
    await box.cli("add", "--private", "pdf-forms");
    box.cwd = there;
    const pi = new RpcSession(box);
    await pi.prompt("hello");
    await pi.idle();
    await pi.close();
    box.cwd = box.project;
    box.git("worktree", "remove", linked);
    assert.ok(!existsSync(linked));
    await box.pi("-p", "hello");
    const all = ["pdf-forms", "rust-style", "sourdough"];
    assert.deepEqual(box.model.turns.map(listed), [["rust-style"], all, all]);
    assert.deepEqual([box.model.selections.length, box.git("status", "--porcelain")], [1, ""]);
  });
}

test("in a merge conflict sessions go on with both sides, and the bytes stay until `resolve`", async (t) => {
  const box = await repository(t);
  await box.pi("-p", "hello");
  await box.cli("share");
  box.commitAll();
  box.git("switch", "--quiet", "--create", "theirs");
  await box.cli("add", "sourdough");
  box.commitAll();
  box.git("switch", "--quiet", "-");
  await box.cli("add", "pdf-forms");
  box.commitAll();
  assert.throws(() => box.git("merge", "theirs"));
  const conflicted = readFileSync(box.selectionFile, "utf8");
  assert.match(conflicted, /^<<<<<<< /m);

  assert.match((await box.pi("-p", "hello")).stderr, /^.*both sides count.*\/skills resolve.*\n$/);
  const pi = new RpcSession(box);
  await pi.prompt("hello");
  assert.equal(readFileSync(box.selectionFile, "utf8"), conflicted);
  assert.match(await pi.skills("resolve"), /Wrote both sides/);
  await pi.prompt("hello");
  assert.deepEqual(box.selection().added, ["pdf-forms", "sourdough"]);
  assert.deepEqual(box.model.turns.slice(1).map(listed), Array(3).fill(["pdf-forms", "rust-style", "sourdough"]));
  assert.equal(box.model.selections.length, 1);
});

test("`git init` alone costs no request, and the project gets a real choice once it is written", async (t) => {
  const box = await repository(t);
  box.git("init", "--quiet", join(box.home, "fresh"));
  box.cwd = join(box.home, "fresh");
  assert.equal((await box.pi("-p", "hello")).stderr, "");
  await new RpcSession(box).notice(/nothing to judge here yet/);
  assert.deepEqual(named(box.model.turn(0)), ["django-views", "pdf-forms", "rust-style", "sourdough"]);
  assert.deepEqual([box.model.selections.length, existsSync(join(box.cwd, ".pi"))], [0, false]);
  box.write(join(box.cwd, "Cargo.toml"), '[package]\nname = "fresh"\n');
  await box.pi("-p", "hello");
  assert.deepEqual([listed(box.model.turn(1)), box.model.selections.length], [["rust-style"], 1]);
});
