import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choosing, lastText, listed, named, never, type Reply, type Request, section } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { REPO, Sandbox, until, withSelection } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const RELOAD_COMMAND = 'pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() })';

test("the prompt and tools stay the same through reload, compaction, fork and resume", async (t) => {
  const box = await withSelection(t);
  box.piSettings({ compaction: { keepRecentTokens: 1 } });
  box.extensions.push(box.extension("other", RELOAD_COMMAND));
  const pi = new RpcSession(box);
  await pi.prompt("first");
  const sessionPath = (await pi.request({ type: "get_state" })).data.sessionFile;
  const [{ entryId }] = (await pi.request({ type: "get_fork_messages" })).data.messages;
  for (const step of [
    { type: "prompt", message: "/again" },
    { type: "compact" },
    { type: "fork", entryId },
    { type: "switch_session", sessionPath },
  ]) {
    assert.ok((await pi.request(step)).success);
    await pi.prompt("next");
    const [first, last] = [box.model.turn(0), box.model.turn(-1)];
    assert.deepEqual([last.system, last.body.tools], [first.system, first.body.tools], step.type);
  }
  assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
});

for (const step of [{ type: "new_session" }, { type: "prompt", message: "/again" }]) {
  test(`${step.message ? "a reload" : "a new session"} ends a running reset quietly`, async (t) => {
    const box = await withSelection(t);
    box.extensions.push(box.extension("other", RELOAD_COMMAND));
    box.model.onSelection = never;
    const pi = new RpcSession(box);
    const reset = pi.skills("reset");
    await until(() => box.model.selections[0]);
    await Promise.all([pi.request(step), reset]);
    await pi.prompt("hello");
    assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
    assert.doesNotMatch(JSON.stringify(pi.events), /extension_error|is off/);
  });
}

test("steering and follow-up prompts expand /skill:name", async (t) => {
  const box = await withSelection(t);
  const answer = Promise.withResolvers<Reply>();
  box.model.onTurn = () => answer.promise;
  const pi = new RpcSession(box);
  const prompted = pi.prompt("hello");
  await until(() => box.model.turns[0]);
  for (const type of ["steer", "follow_up"]) await pi.request({ type, message: `/skill:pdf-forms ${type}` });
  answer.resolve({ text: "Done." });
  await prompted;
  const [, steered = "", followed = ""] = box.model.turns.map(lastText);
  assert.match(steered, /Instructions of pdf-forms.*steer$/s);
  assert.match(followed, /Instructions of pdf-forms.*follow_up$/s);
});

test("installed twice, one copy runs", async (t) => {
  const box = await withSelection(t);
  const copy = join(box.root, "copy");
  for (const part of ["extension", "package.json"]) cpSync(join(REPO, part), join(copy, part), { recursive: true });
  box.extensions.push(copy);
  const pi = new RpcSession(box);
  await pi.prompt("hello");
  assert.match(await pi.skills("why sourdough"), /sourdough is/);
  assert.deepEqual(new Set(pi.statuses.map((status) => status.match(/\d+ of \d+/)?.[0])), new Set(["1 of 4"]));
});

test("in the TUI, a slow extension's skills take part in the first selection, and /reload keeps it", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  const root = join(box.root, "supplied");
  box.skill("cargo-tips", "Cargo workspaces in Rust.", root);
  const paths = JSON.stringify({ skillPaths: [root] });
  box.extensions.push(
    box.extension(
      "other",
      `pi.on("resources_discover", () => new Promise((done) => setTimeout(done, 1000, ${paths})))`,
    ),
  );
  box.model.onSelection = () => choosing("cargo-tips", "rust-style");
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(/2 of 5 listed \(llm\)/);
  box.select(["cargo-tips"]);
  await pi.submit("/reload");
  await pi.shows(/1 of 5 listed \(llm\)/);
  assert.equal(box.model.selections.length, 1);
});

test("/skills knows what an earlier extension adds to a run and takes out of it", async (t) => {
  const box = await withSelection(t);
  const filePath = box.skill("knitting", undefined, join(box.root, "pushed"));
  const pushed = JSON.stringify({ name: "knitting", description: "Knit a scarf.", filePath });
  const edit = `options.skills = [...options.skills.filter(({ name }) => name !== "rust-style"), ${pushed}]`;
  box.extensions.unshift(
    box.extension("other", `pi.on("before_agent_start", ({ systemPromptOptions: options }) => { ${edit} })`),
  );
  const pi = new RpcSession(box);
  await pi.prompt("first");
  assert.match(await pi.skills("add knitting"), /Added to this project: knitting/);
  await pi.prompt("second");
  assert.deepEqual(box.model.turns.map(listed), [[], ["knitting"]]);
});

test("what a later extension does to the list holds, beside the names", async (t) => {
  const box = await withSelection(t);
  const pushed = JSON.stringify({ name: "knitting", description: "Knit a scarf.", filePath: "/knitting/SKILL.md" });
  for (const edit of [`skills.push(${pushed})`, "skills = []", 'sections.skills = "Mine."']) {
    box.extensions[1] = box.extension("later", `pi.on("before_agent_start", (e) => { e.systemPromptOptions.${edit} })`);
    await box.pi("-p", "hello");
  }
  assert.deepEqual(listed(box.model.turn(0)), ["knitting", "rust-style"]);
  assert.deepEqual(named(box.model.turn(0)), ["django-views", "pdf-forms", "sourdough"]);
  assert.doesNotMatch(box.model.turn(1).system, /<skills>/);
  assert.equal(section(box.model.turn(2)), "<skills>\nMine.\n</skills>");
});

test("a command that a broken file stops reports it once", async (t) => {
  const box = await withSelection(t);
  const pi = new RpcSession(box);
  await pi.prompt("hello");
  box.write(box.selectionFile, "{oops");
  await pi.skills("edit");
  assert.equal(pi.notices.filter((notice) => /invalid JSON/.test(notice)).length, 1);
});

test("the selection request names a session, which some providers require, and asks for no caching", async (t) => {
  const box = await Sandbox.create(t);
  box.library();
  const models = [{ id: "scripted", compat: { cacheControlFormat: "anthropic" } }];
  const opencode = { baseUrl: box.baseUrl, api: "openai-completions", apiKey: "key", models };
  box.write(join(box.agentDir, "models.json"), { providers: { opencode } });
  box.piSettings({ defaultProvider: "opencode" });
  await box.pi("-p", "hello");
  const traits = ({ headers, body }: Request) => [
    "x-opencode-session" in headers,
    /cache_control/.test(JSON.stringify(body)),
  ];
  assert.deepEqual(traits(box.model.turn(0)), [true, true]);
  assert.deepEqual(traits(box.model.selection(0)), [true, false]);
});
