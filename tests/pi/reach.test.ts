import assert from "node:assert/strict";
import { test } from "node:test";
import { lastText, type Request, textOf } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox } from "./support/sandbox.ts";

const PDF_PROMPT = "Fill in this PDF form and merge it with the other PDF files";
const searchTool = (request: Request) => request.body.tools?.find((tool: any) => tool.function.name === "skill_search");
const hints = (request: Request) =>
  request.body.messages.map(({ content }: any) => textOf(content)).filter((text: string) => /may suit/.test(text));

test("the model finds and reads a hidden skill, but none that was ruled out", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  for (const name of ["pdf-banned", "pdf-removed"]) box.skill(name, "Merge PDF files.");
  box.skill("pdf-manual", "Merge PDF files.", undefined, "disable-model-invocation: true\n");
  for (let n = 0; n < 20; n++) box.skill(`pdf-long-${n}`, `PDF ${"padding ".repeat(100)}`);
  box.settings({ never: ["*-banned"] });
  box.select(["rust-style"], { removed: ["pdf-removed"] });
  box.model.onTurn = (request, count) => {
    if (count === 1) return { toolCall: { name: "skill_search", arguments: { query: "merge pdf" } } };
    if (count === 2)
      return { toolCall: { name: "read", arguments: { path: lastText(request).split("\n")[2]?.trim() } } };
    return { text: "Done." };
  };
  await box.pi("-p", "hello");
  const [first, found, read] = [box.model.turn(0), box.model.turn(1), box.model.turn(2)];
  assert.match(searchTool(first).function.description, /search before deciding that no skill exists/);
  assert.doesNotMatch(lastText(found), /banned|removed|manual/);
  assert.equal(lastText(found).match(/^- /gm)?.length, 5);
  assert.ok(lastText(found).length < 2_500);
  assert.match(lastText(read), /Instructions of pdf-forms/);
  assert.equal(read.system, first.system);
});

test("the tool is there only while a skill is hidden and can be read", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style", "django-views", "pdf-forms"]);
  await box.pi("--no-tools", "-p", PDF_PROMPT);
  const pi = new RpcSession(box);
  await pi.prompt("one is hidden");
  await pi.skills("add sourdough");
  await pi.prompt("none is hidden");
  box.select(["rust-style"]);
  await pi.prompt("three are hidden");
  assert.deepEqual(
    box.model.turns.map((turn) => Boolean(searchTool(turn))),
    [false, true, false, true],
  );
});

test("a clear prompt gets a hint after it, once a session, with no change to the system prompt", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  box.select(["rust-style"]);
  const pi = new RpcSession(box);
  await pi.prompt("Rename this variable and run the tests");
  await pi.prompt(PDF_PROMPT);
  await pi.prompt(PDF_PROMPT);
  await pi.close();
  await box.pi("--continue", "-p", PDF_PROMPT);
  box.settings({ hints: false });
  await box.pi("-p", PDF_PROMPT);
  const { turns, selections } = box.model;
  assert.deepEqual(
    turns.map((turn) => hints(turn).length),
    [0, 1, 1, 1, 0],
  );
  assert.match(lastText(turns[1]), /- pdf-forms: .*\n.*pdf-forms\/SKILL\.md$/);
  assert.ok(turns.every(({ system }) => system === box.model.turn(0).system));
  assert.equal(selections.length, 0);
});
