import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choosing, listed, named, type Reply } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox, until } from "./support/sandbox.ts";

test("selection starts before any prompt, and the status follows it", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.skill("house-rules", undefined, join(box.project, ".claude/skills"));
  box.trust(true);
  const answer = Promise.withResolvers<Reply>();
  box.model.onSelection = () => answer.promise;
  const pi = new RpcSession(box);
  await pi.status(/^\[Context-Skills\] Asking scripted to choose among 4 skills/);
  const prompted = pi.prompt("hello");
  await pi.notice(/Waiting up to 15 s/);
  answer.resolve(choosing("rust-style", "pdf-forms"));
  await prompted;
  await pi.prompt("again");
  assert.deepEqual(listed(box.model.turn(0)), ["house-rules", "pdf-forms", "rust-style"]);
  assert.equal(box.model.turn(1).system, box.model.turn(0).system);
  const status = /3 of 5 listed \(llm\), saving ~\d+ tokens per request$/;
  await pi.status(status);
  await pi.notice(/per request: rust-style, pdf-forms, house-rules\n.*`\/skills edit` changes this list/);

  await pi.request({ type: "new_session" });
  await pi.prompt("in a new session");
  await new RpcSession(box).status(status);
  assert.equal(box.model.turn(2).system, box.model.turn(0).system);
  assert.deepEqual(box.model.turn(2).body.tools, box.model.turn(0).body.tools);
  assert.equal(box.model.selections.length, 1);
});

test("a slow model holds only the first prompt, and its late answer applies from the next", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  const answer = Promise.withResolvers<Reply>();
  box.model.onSelection = () => answer.promise;
  const pi = new RpcSession(box);
  await pi.prompt("first");
  await pi.prompt("second");
  assert.equal(pi.notices.filter((notice) => /Waiting/.test(notice)).length, 1);
  await pi.skills("add sourdough");
  const meanwhile = [...pi.statuses, ...pi.notices].join("\n");
  answer.resolve(choosing("rust-style"));
  await pi.status(/2 of 4 listed \(llm\)/);
  await pi.prompt("third");
  assert.deepEqual(box.model.turns.map(listed), [[], [], ["rust-style", "sourdough"]]);
  assert.deepEqual(named(box.model.turn(0)), ["django-views", "pdf-forms", "rust-style", "sourdough"]);
  assert.doesNotMatch(meanwhile, /saving/);
});

test("/skills commands apply to the next prompt", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style", "django-views", "a-teammates"]);
  const pi = new RpcSession(box);
  await pi.prompt("first");
  assert.match(await pi.skills("list"), /rust-style +\d+ +Fits rust-style[\s\S]*not installed here: a-teammates/);
  assert.match(await pi.skills("add pdf-from"), /Did you mean pdf-forms\?/);
  await pi.skills("add 'pdf-*'");
  await pi.skills("remove django-views");
  await pi.skills("add --global sourdough");
  assert.match(await pi.skills("why sourdough"), /pinned by "sourdough"/);
  assert.match(await pi.skills("search what's in a PDF"), /pdf-forms/);
  assert.match(await pi.skills("doctor"), /4 skills, 0 errors/);
  assert.match(await pi.skills("lst"), /similar.*'list'/);
  await pi.prompt("second");
  assert.deepEqual(listed(box.model.turn(1)), ["pdf-forms", "rust-style", "sourdough"]);

  const before = readFileSync(box.selectionFile, "utf8");
  box.model.onSelection = () => ({ status: 400, raw: "out of credit" });
  assert.match(await pi.skills("reset"), /out of credit.*stays as it was/);
  assert.equal(readFileSync(box.selectionFile, "utf8"), before);

  box.skill("tokio-tasks", "Async Rust on Tokio.", join(box.home, ".claude/skills"));
  box.skill("cargo-tips", "Cargo workspaces.");
  box.model.onSelection = () => choosing("tokio-tasks", "cargo-tips");
  assert.match(await pi.skills("reset"), /Now listed: cargo-tips, tokio-tasks\n.*No longer listed: rust-style/);
  await pi.prompt("third");
  assert.deepEqual(listed(box.model.turn(2)), ["cargo-tips", "pdf-forms", "sourdough", "tokio-tasks"]);
  assert.equal(box.selection().skills[0].name, "a-teammates");
  await pi.skills("reset --all");
  assert.deepEqual([box.selection().added, box.selection().skills.length], [[], 2]);
});

test("reset --here gives a package its own selection", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style"]);
  box.cwd = join(box.project, "src");
  box.model.onSelection = () => choosing("django-views");
  const pi = new RpcSession(box);
  await pi.skills("reset --here");
  await pi.prompt("hello");
  assert.deepEqual(listed(box.model.turn(0)), ["django-views"]);
  assert.equal(box.selection().skills[0].name, "rust-style");
});

test("a changed list replaces the old one for models that take system patches", async (t) => {
  const box = await Sandbox.create(t);
  box.defineModel({ compat: { supportsMidConvoSystemMessages: true } });
  box.library();
  box.select(["rust-style"]);
  const pi = new RpcSession(box);
  await pi.prompt("first");
  await box.cli("remove", "rust-style");
  await box.cli("add", "sourdough");
  await pi.prompt("second");
  await pi.prompt("third");
  assert.deepEqual(box.model.turns.map(listed), [["rust-style"], ["sourdough"], ["sourdough"]]);
  assert.equal(box.model.turn(2).system, box.model.turn(1).system);
});

test("the picker works through RPC dialogs, and cancelling changes nothing", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style"]);
  const pi = new RpcSession(box);
  const answer = (...steps: string[]) => {
    pi.onDialog = ({ options }) => {
      const step = steps.shift();
      return options ? options.find((option: string) => step && option.includes(step)) : step;
    };
  };
  const before = readFileSync(box.selectionFile, "utf8");
  answer("sourdough", "Show the widget");
  assert.match(await pi.skills(""), /nothing changed/);
  assert.equal(readFileSync(box.selectionFile, "utf8"), before);

  answer(
    "[x] rust-style",
    "Pin for",
    "django",
    "Search",
    "merge",
    "Details",
    "pdf",
    "[ ] pdf",
    "Show the widget",
    "Save",
  );
  assert.match(await pi.skills("edit"), /Saved/);
  await pi.notice(/Source: \.claude\/skills/);
  await pi.prompt("hello");
  assert.deepEqual(listed(box.model.turn(0)), ["django-views", "pdf-forms"]);
  assert.deepEqual([box.selection().added, box.selection().removed], [["pdf-forms"], ["rust-style"]]);
  await until(() => pi.events.some(({ widgetLines }) => widgetLines?.[0] === "Skills: django-views, pdf-forms"));
});

test("print mode prints results, and explains that it has no picker", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style"]);
  assert.match((await box.pi("-p", "/skills list")).stdout, /1 of 4 listed/);
  assert.match((await box.pi("--mode", "json", "-p", "/skills")).stderr, /picker needs.*\/skills add/);
  for (let n = 0; n < 500; n++) box.skill(`filler-${n}`, "More than a pipe holds. ".repeat(40));
  assert.equal(JSON.parse((await box.pi("-p", "/skills list --json")).stdout).skills.length, 504);
});

test("outside a project the status points to /skills reset, which chooses anyway", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.cwd = join(box.write(join(box.home, "notes/todo"), ""), "..");
  box.model.onSelection = () => choosing("sourdough");
  const pi = new RpcSession(box);
  await pi.status(/`\/skills reset` would choose anyway/);
  await pi.skills("reset");
  await pi.prompt("hello");
  assert.deepEqual(listed(box.model.turn(0)), ["sourdough"]);
});
