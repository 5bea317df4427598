import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { visibleWidth } from "@earendil-works/pi-tui";
import { choosing, listed, type Reply } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { REPO, Sandbox, withSelection } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

test("`off` and SKILLSIFT_OFF give just the request of plain Pi, and `on` brings the selection back", async (t) => {
  const box = await withSelection(t);
  const pi = new RpcSession(box);
  await pi.prompt("filtered");
  await pi.skills("off");
  await pi.status(/Off in this project/);
  await pi.prompt("Fill in this PDF form and merge it with the other PDF files");
  await box.pi("-p", "still off");
  await pi.skills("on");
  await pi.prompt("filtered again");
  box.env.SKILLSIFT_OFF = "1";
  await box.pi("-p", "off for one run");
  box.extensions = [];
  await box.pi("-p", "plain");
  const [on, off, stillOff, onAgain, offOnce, plain] = box.model.turns.map(({ system, body }) => [system, body.tools]);
  assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
  assert.deepEqual([off, stillOff, offOnce, onAgain], [plain, plain, plain, on]);
  assert.doesNotMatch(JSON.stringify(box.model.turn(1)), /pdf-forms/);
});

test("nothing is chosen while it is off, and `on` starts the choice", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = () => choosing("rust-style");
  await box.cli("off");
  const pi = new RpcSession(box);
  await pi.prompt("first");
  assert.deepEqual([box.model.selections.length, box.selection()], [0, undefined]);
  await pi.skills("on");
  await pi.prompt("second");
  assert.deepEqual(box.model.turns.map(listed), [["django-views", "rust-style", "sourdough"], ["rust-style"]]);
});

test("every status fits 80 columns, and a failure's keeps its cause", async (t) => {
  const box = await Sandbox.create(t);
  const names = Array.from({ length: 1_200 }, (_, n) => `請求書を作成する-${n}`);
  for (const name of names) box.skill(name, "Rust and more words. ".repeat(20));
  const id = "a-provider/a-model-with-a-very-long-name-and-a-date-2027-01-01";
  box.defineModel({ id });
  box.piSettings({ defaultModel: id });
  const failure: Reply = { status: 402, raw: `out of credit ${"残高不足 ".repeat(30)}` };
  box.model.onSelection = (_, count) => (count === 1 ? failure : choosing(...names.slice(0, 10)));
  const pi = new RpcSession(box);
  await pi.status(/0 of 1,200 listed \(failed\): 402 out of credit/);
  await pi.skills("reset");
  await pi.status(/10 of 1,200 listed \(llm\), saving ~\d{3},000 tokens per request$/);
  await pi.skills("off");
  await pi.status(/turns it on$/);
  await pi.skills("on");
  box.write(box.selectionFile, "{oops");
  await pi.prompt("hello");
  await pi.notice(/invalid JSON/);
  assert.deepEqual(
    pi.statuses.filter((status) => visibleWidth(status) > 80),
    [],
  );
});

test("Pi's banner names skillsift", async (t) => {
  const box = await withSelection(t);
  box.extensions = [];
  box.piSettings({ quietStartup: false, packages: [REPO] });
  const pi = new Terminal(box, box.piCommand());
  pi.tmux("resize-window", "-y", "60");
  await pi.shows(/\[Extensions\]\n +skillsift\b[\s\S]*1 of 4 listed/);
});

test("the `paths` setting adds a root", async (t) => {
  const box = await withSelection(t);
  box.skill("knitting", undefined, join(box.home, "more"));
  box.settings({ paths: ["~/more"], always: ["knitting"] });
  await box.pi("-p", "hello");
  assert.deepEqual(listed(box.model.turn(0)), ["knitting", "rust-style"]);
});
