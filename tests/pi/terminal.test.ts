import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { choosing, listed, type Reply, textOf } from "./support/model.ts";
import { BINARY, Sandbox, until } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

async function withSelection(t: TestContext) {
  const box = await Sandbox.create(t);
  box.library();
  box.skill("tokio-tasks", "Async Rust with the Tokio runtime.");
  box.select(["rust-style"]);
  box.settings({ autoUpdate: false });
  return box;
}

/** Keeps the terminal open after the command, to show how it ended. */
const inShell = (box: Sandbox, args: string) =>
  new Terminal(box, [
    "sh",
    "-c",
    `trap : INT; "$0" ${args}; echo "exit $?"; stty -a | grep -o ' -*echo '; sleep 60`,
    BINARY,
  ]);

test("the TUI's first request lists only the selection", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = () => choosing("pdf-forms");
  const pi = new Terminal(box, box.piCommand("hello"));
  await pi.shows(/Done\.[\s\S]*\[Context-Skills\] 1 of 4 listed \(llm\)/);
  assert.deepEqual(listed(box.model.turn(0)), ["pdf-forms"]);
});

test("the picker filters, toggles, pins and saves, and the next prompt follows", async (t) => {
  const box = await withSelection(t);
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(/1 of 5 listed/);
  await pi.submit("/skills");
  const screen = await pi.shows(/Skills {2}1 of 5 listed · ~\d+ tokens[\s\S]*esc cancel/);
  assert.match(screen, /→ \[x\] rust-style .*\n +\[ \] tokio-tasks +likely/);
  assert.match(
    screen,
    /Idiomatic Rust[\s\S]*Why: chosen: Fits[\s\S]*Scope: user[\s\S]*Path: ~\/.*SKILL\.md[\s\S]*esc cancel/,
  );

  const before = readFileSync(box.selectionFile, "utf8");
  pi.press("Space");
  await pi.shows(/0 of 5 listed · ~0 tokens · 1 unsaved change/);
  pi.press("Escape");
  await pi.shows(/nothing changed/);
  assert.equal(readFileSync(box.selectionFile, "utf8"), before);

  await pi.submit("/skills edit");
  await pi.shows(/type to filter/);
  pi.press("Down", "C-p", "C-t", "m", "e", "r", "g", "e", "Space", "Enter");
  await pi.shows(/Now listed: pdf-forms, tokio-tasks[\s\S]*Skills: rust-style, tokio-tasks, pdf-forms/);
  await pi.submit("hello");
  assert.deepEqual(listed(await until(() => box.model.turns[0])), ["pdf-forms", "rust-style", "tokio-tasks"]);
  const settings = JSON.parse(readFileSync(join(box.agentDir, "skillsift.json"), "utf8"));
  assert.deepEqual(settings, { autoUpdate: false, always: ["tokio-tasks"], widget: true });
});

test("a space between two words of the filter changes no skill", async (t) => {
  const box = await withSelection(t);
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(/1 of 5 listed/);
  await pi.submit("/skills");
  await pi.shows(/type to filter/);
  pi.press(..."rust", "Space", ..."tokio", "Space");
  await pi.shows(/2 of 5 listed .* 1 unsaved change\n > rust tokio/);
  pi.press("Enter");
  await pi.shows(/Now listed: tokio-tasks/);
  assert.deepEqual([box.selection().added, box.selection().removed], [["tokio-tasks"], []]);
});

for (const key of ["Escape", "C-c"]) {
  test(`${key} aborts a waiting first prompt, and the next one waits again`, async (t) => {
    const box = await Sandbox.create(t);
    box.library();
    const answer = Promise.withResolvers<Reply>();
    box.model.onSelection = () => answer.promise;
    const pi = new Terminal(box, box.piCommand("hello"));
    await pi.shows(/Waiting up to/);
    pi.press(key);
    assert.doesNotMatch(await pi.shows(/aborted|Done\./), /Going on without|Done\./);
    await pi.submit("again");
    await pi.shows(/aborted[\s\S]*Waiting up to/);
    answer.resolve(choosing("rust-style"));
    await pi.shows(/Done\./);
    assert.deepEqual(box.model.turns.map(listed), [["rust-style"]]);
  });
}

test("in a low terminal the picker keeps its keys, and a refused pin is no change", async (t) => {
  const box = await withSelection(t);
  box.skill("by-hand", undefined, undefined, "disable-model-invocation: true\n");
  const pi = new Terminal(box, box.piCommand());
  pi.tmux("resize-window", "-y", "15");
  await pi.shows(/1 of 6 listed/);
  await pi.submit("/skills");
  await pi.shows(/type to filter[\s\S]*esc cancel/);
  pi.press("b", "y", "-", "h", "C-p");
  assert.doesNotMatch(await pi.shows(/by-hand stays as it is/), /unsaved/);
});

test("Pi completes /skills arguments, and /skill: for the skills that it has not loaded", async (t) => {
  const box = await withSelection(t);
  box.skill("shipping", "Deploy: staging first");
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(/1 of 6 listed/);
  pi.type("/skill:ship");
  await pi.shows(/skill:shipping +Deploy: staging/);
  pi.press("C-u");
  pi.type("/skills add sour");
  await pi.shows(/sourdough +Bake/);
  pi.press("Tab");
  await pi.shows(/\/skills add sourdough/);
  pi.press("C-u");
  pi.type("/skill:pdf-f");
  await pi.shows(/skill:pdf-forms +Fill in/);
  pi.press("Enter");
  assert.match(textOf((await until(() => box.model.turns[0])).body.messages[1].content), /Instructions of pdf-forms/);
});

test("`skillsift edit` searches, ticks, pins and saves", async (t) => {
  const box = await withSelection(t);
  const cli = inShell(box, "edit");
  await cli.shows(/Search skills/);
  cli.press("p", "d", "f", "Enter");
  await cli.shows(/\[ \] pdf-forms/);
  cli.press("Space", "Enter");
  await cli.shows(/2 of 5 listed.*1 unsaved change/);
  cli.press("Down", "Down", "Enter");
  await cli.shows(/Pinned for all projects/);
  cli.press("Space", "Enter");
  await cli.shows(/2 unsaved changes/);
  cli.press("Enter");
  await cli.shows(/Now listed: pdf-forms[\s\S]*exit 0/);
  assert.deepEqual(box.selection().added, ["pdf-forms"]);
  assert.match(readFileSync(join(box.agentDir, "skillsift.json"), "utf8"), /"always": \[\s+"pdf-forms"/);
});

test("`skillsift edit` keeps its title and wide labels on one line each", async (t) => {
  const box = await withSelection(t);
  for (let n = 0; n < 1_000; n++) box.skill(`請求書-${n}`, "請求書を作成する。".repeat(20));
  box.settings({ always: ["請求書-1?"] });
  const cli = inShell(box, "edit");
  await cli.shows(/Search skills/);
  cli.press("Enter");
  const screen = await cli.shows(/\[ \] 請求書-0 /);
  assert.match(screen, /^\? Space ticks.* \[Page 1\/\d+\]/m);
  assert.match(screen, /^\[ \] 請求書-0 {21}請求書を.*…$/m);
});

test("`skillsift edit` restores the terminal on Ctrl-C, and needs a terminal", async (t) => {
  const box = await withSelection(t);
  const cli = inShell(box, "edit");
  await cli.shows(/Search skills/);
  cli.press("Enter");
  await cli.shows(/\[x\] rust-style/);
  cli.press("Space", "C-c");
  await cli.shows(/exit \d+\n echo/);
  assert.equal(cli.tmux("display-message", "-p", "#{cursor_flag}").trim(), "1");
  assert.deepEqual(box.selection().removed, []);
  const piped = await box.cli("edit");
  assert.equal(piped.code, 1);
  assert.match(piped.stderr, /skillsift add NAME.*skillsift remove NAME/);
});

test("`skillsift select` shows a spinner on a terminal", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  const answer = Promise.withResolvers<Reply>();
  box.model.onSelection = () => answer.promise;
  box.env.OPENAI_BASE_URL = box.baseUrl;
  const cli = inShell(box, "select --model scripted");
  await cli.shows(/\S Asking scripted to choose among 4 skills/);
  answer.resolve({ raw: JSON.stringify({ choices: [{ message: { content: choosing("rust-style").text } }] }) });
  assert.doesNotMatch(await cli.shows(/1 of 4 listed \(llm\)[\s\S]*exit 0/), /Asking/);
});
