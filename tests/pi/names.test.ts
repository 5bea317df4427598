// Hidden skills stay within the model's reach.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { choosing, lastText, listed, named, namedPaths, readingOnRequest, section } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox, withSelection } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

test("names follow the listed skills, and those that are off have none", async (t) => {
  const box = await withSelection(t);
  for (const name of ["banned", "removed"]) box.skill(name);
  box.skill("by-hand", undefined, undefined, "disable-model-invocation: true\n");
  box.settings({ never: ["banned"] });
  box.select(["rust-style"], { removed: ["removed"] });
  await box.pi("-p", "hello");
  const names = section(box.model.turn(0)).split("</available_skills>\n")[1];
  assert.deepEqual(names?.replaceAll(box.home, "~").split("\n"), [
    "<more_skills>",
    "More skills are installed. If a task suits one of these names, read its file first.",
    "~/.agents/skills/NAME/SKILL.md: sourdough",
    "~/.claude/skills/NAME/SKILL.md: pdf-forms",
    "~/.pi/agent/skills/NAME/SKILL.md: django-views",
    "</more_skills>",
    "</skills>",
  ]);
});

test("with --tools read,bash the model opens a named skill by the section alone", async (t) => {
  const box = await withSelection(t);
  box.model.onTurn = (request, count) => {
    const path = [...namedPaths(request).values()][count - 1];
    return path ? { toolCall: { name: "read", arguments: { path } } } : { text: "Done." };
  };
  await box.pi("--tools", "read,bash", "-p", "hello");
  const [first, ...later] = box.model.turns;
  assert.deepEqual(first?.body.tools.map((tool: any) => tool.function.name).sort(), ["bash", "read"]);
  const opened = later.map((turn) => lastText(turn).match(/Instructions of (.*)\./)?.[1]);
  assert.deepEqual(opened.sort(), ["django-views", "pdf-forms", "sourdough"]);
});

test("names past `maxNameTokens` are counted, and a search finds them in plain text", async (t) => {
  const box = await withSelection(t);
  box.skill("knitting", `"Knit a child's \\"first\\" scarf & hat."`);
  box.settings({ maxNameTokens: 0 });
  box.model.onTurn = (_, count) =>
    count === 1 ? { toolCall: { name: "skill_search", arguments: { query: "knit scarf" } } } : { text: "Done." };
  await box.pi("-p", "hello");
  assert.deepEqual(named(box.model.turn(0)), []);
  assert.match(section(box.model.turn(0)), /^4 more can be found only by searching/m);
  assert.match(lastText(box.model.turn(1)), /^- knitting: Knit a child's "first" scarf & hat\.$/m);
});

test("a failed first selection leaves every name, and no status boasts of a saving", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = () => ({ status: 402, raw: "out of credit" });
  const pi = new RpcSession(box);
  await pi.prompt("hello");
  await pi.status(/0 of 4 listed \(failed\): 402 out of credit$/);
  assert.deepEqual(named(box.model.turn(0)), ["django-views", "pdf-forms", "rust-style", "sourdough"]);
  assert.doesNotMatch([...pi.statuses, ...pi.notices, await pi.skills("list")].join("\n"), /saving/);
});

test("a skill that requires another brings the model that one's path, whether read or invoked", async (t) => {
  const box = await withSelection(t);
  const pack = join(box.agentDir, "skills/powers");
  const finishing = box.skill("finishing-a-branch", undefined, pack);
  const text = "---\ndescription: Carry out a plan.\n---\nREQUIRED SUB-SKILL: powers:finishing-a-branch\n";
  const executing = box.write(join(pack, "executing-plans/SKILL.md"), text);
  box.settings({ maxNameTokens: 0 });
  box.model.onTurn = readingOnRequest;
  await box.pi("--tools", "read", "-p", `read ${executing}`);
  await box.pi("--tools", "read", "-p", "/skill:executing-plans");
  await box.pi("-p", "/skill:powers:finishing-a-branch");
  const [first, read, invoked, byPack] = box.model.turns;
  assert.doesNotMatch(section(first), /finishing/);
  assert.match(lastText(read), /REQUIRED SUB-SKILL/);
  for (const turn of [read, invoked]) assert.ok(lastText(turn).endsWith(`\n  ${finishing}`), lastText(turn));
  assert.match(lastText(byPack), /Instructions of finishing-a-branch/);
});

test("a new skill is listed and announced once, unless it is for another stack", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = () => choosing("rust-style");
  await box.pi("-p", "hello");
  box.skill("my-standup", "Write my standup notes.");
  box.skill("rails-models", "Ruby on Rails models and ActiveRecord.");
  const announcements = [];
  for (const _ of [1, 2]) {
    const pi = new RpcSession(box);
    await pi.prompt("first");
    await pi.prompt("second");
    await pi.idle();
    announcements.push(pi.notices.join("\n").match(/New, and listed[^.]*/g));
    await pi.close();
  }
  assert.deepEqual(announcements, [["New, and listed for 7 days: my-standup"], null]);
  assert.deepEqual(box.model.turns.slice(1).map(listed), Array(4).fill(["my-standup", "rust-style"]));
});

test("in the TUI, a later notice does not wipe out the announcement", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.model.onSelection = (_, count) => choosing(count === 1 ? "rust-style" : "tokio-tasks");
  await box.pi("-p", "hello");
  box.skill("my-standup", "Write my standup notes.");
  box.skill("tokio-tasks", "Async Rust with the Tokio runtime.");
  const screen = await new Terminal(box, box.piCommand()).shows(/Added for you: tokio-tasks/);
  assert.equal(screen.match(/New, and listed for 7 days: my-standup/g)?.length, 1, screen);
});
