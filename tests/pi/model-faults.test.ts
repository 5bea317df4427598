import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, type TestContext, test } from "node:test";
import { choosing, listed, never, type Request } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { KEY, Sandbox, until } from "./support/sandbox.ts";

const ANSWER = choosing("rust-style").text;
const size = ({ body }: Request) => JSON.stringify(body.messages).length;
const replyLimit = ({ body }: Request) => body.max_completion_tokens ?? body.max_tokens;

/** Both back ends that go through Pi. */
const backEnds = {
  "the Pi host": (box: Sandbox) => box.pi("-p", "hello"),
  "the pi command": (box: Sandbox) => {
    box.installPi();
    return box.cli("select");
  },
};

async function withLibrary(t: TestContext, filler = 0) {
  const box = await Sandbox.create(t);
  box.library();
  for (let n = 0; n < filler; n++)
    box.skill(`rust-topic-${n}`, `Rust and Tokio, part ${n}: ${"many more words ".repeat(20)}`);
  return box;
}

for (const [name, select] of Object.entries(backEnds)) {
  describe(name, () => {
    const chosen = (box: Sandbox) => [
      box.selection().selectionMethod,
      ...box.selection().skills.map(({ name }: any) => name),
    ];

    test("finds the answer after thinking, inside prose and a fence", async (t) => {
      const box = await withLibrary(t);
      const text = `<think>${choosing("sourdough").text}</think>Sure:\n\`\`\`json\n${ANSWER}\n\`\`\`\nUse {braces}.`;
      box.model.onSelection = () => ({ text });
      await select(box);
      assert.deepEqual([chosen(box), box.model.selections.length], [["llm", "rust-style"], 1]);
      assert.equal(box.model.selection(0).body.tools, undefined);
    });

    test("asks once more after a reply that is all reasoning, then fails", async (t) => {
      const box = await withLibrary(t);
      box.model.onSelection = () => ({ reasoning: ANSWER, finishReason: "length" });
      assert.match((await select(box)).stderr, /cut off/);
      assert.deepEqual([chosen(box), box.model.selections.length], [["failed"], 2]);
      const [first, second] = box.model.selections.map(replyLimit);
      assert.ok(second > first || first === 16_000);
    });

    test("leaves room for the answer in a 6,656-token window, most of which Pi keeps back", async (t) => {
      const box = await withLibrary(t, 150);
      box.defineModel({ contextWindow: 6_656, maxTokens: 2_048 });
      box.model.onSelection = (request) =>
        replyLimit(request) < 500
          ? { text: "{", finishReason: "length", replyTokens: replyLimit(request) }
          : { text: ANSWER };
      await select(box);
      assert.deepEqual(chosen(box), ["llm", "rust-style"]);
      assert.equal(box.model.selections.length, name === "the Pi host" ? 1 : 2);
    });

    test("never shows or saves a key that a 401 repeats", async (t) => {
      const box = await withLibrary(t);
      box.model.onSelection = () => ({ status: 401, raw: JSON.stringify({ error: { message: `Wrong: ${KEY}` } }) });
      const { stdout, stderr } = await select(box);
      assert.match(stderr, /401/);
      assert.ok(!(stdout + stderr + readFileSync(box.selectionFile)).includes(KEY));
    });

    test("fails on a 429 that asks for an hour, and on a reply that never comes", async (t) => {
      const box = await withLibrary(t);
      box.model.onSelection = () => ({ status: 429, headers: { "retry-after": "3600" }, raw: "slow down" });
      assert.match((await select(box)).stderr, /429|delay/);
      box.settings({ timeoutSeconds: 3 });
      box.model.onSelection = never;
      assert.match((await select(box)).stderr, /timed out after 3 s/);
      assert.deepEqual(chosen(box), ["failed"]);
    });

    test("shrinks a request that the server refuses or cuts", async (t) => {
      const refusal = JSON.stringify({ error: { message: "This model's maximum context length is 2048 tokens." } });
      for (const first of [
        { status: 400, raw: refusal },
        { ...choosing("sourdough"), promptTokens: 2_048 },
      ]) {
        const box = await withLibrary(t, 150);
        box.model.onSelection = (_, count) => (count === 1 ? first : { text: ANSWER });
        await select(box);
        assert.deepEqual(chosen(box), ["llm", "rust-style"]);
        assert.ok(size(box.model.selection(-1)) < size(box.model.selection(0)) * 0.7);
      }
    });
  });
}

test("a 4,096-token window gets a request that fits at once", async (t) => {
  const box = await withLibrary(t, 150);
  box.defineModel({ contextWindow: 4_096, maxTokens: 1_024 });
  await box.pi("-p", "hello");
  assert.equal(box.model.selections.length, 1);
  assert.ok(size(box.model.selection(0)) < 3_000 * 4);
  assert.equal(box.selection().selectionMethod, "llm");
});

for (const breaks of ["at once", "midway"] as const) {
  test(`a connection that breaks ${breaks} is tried again`, async (t) => {
    const box = await withLibrary(t);
    box.model.onSelection = (_, count) => (count === 1 ? { text: '{"skills":[', breaks } : { text: ANSWER });
    assert.equal((await box.pi("-p", "hello")).stderr, "");
    assert.deepEqual([listed(box.model.turn(0)), box.model.selections.length], [["rust-style"], 2]);
  });
}

test("a rate limit that lasts four seconds is waited out", async (t) => {
  const box = await withLibrary(t);
  box.model.onSelection = ({ receivedAt }) =>
    receivedAt - box.model.selection(0).receivedAt < 4_000 ? { status: 429, raw: "busy" } : { text: ANSWER };
  assert.equal((await box.pi("-p", "hello")).stderr, "");
  assert.deepEqual(listed(box.model.turn(0)), ["rust-style"]);
  assert.ok(box.model.selections.length > 1);
});

test("Pi decides what is worth another try, whatever the status says", async (t) => {
  for (const [status, message, requests] of [
    [429, "insufficient_quota: check your billing", 1],
    [400, "Provider returned error", 2],
  ] as const) {
    const box = await withLibrary(t);
    const raw = JSON.stringify({ error: { message } });
    box.model.onSelection = (_, count) => (count === 1 ? { status, raw } : { text: ANSWER });
    await box.pi("-p", "hello");
    assert.equal(box.model.selections.length, requests, message);
    assert.equal(box.selection().selectionMethod, requests === 1 ? "failed" : "llm");
  }
});

test("after a time-out, a session with another model asks it", async (t) => {
  const box = await withLibrary(t);
  box.settings({ timeoutSeconds: 1 });
  box.model.onSelection = ({ body }) => (body.model === "other" ? { text: ANSWER } : never());
  assert.match((await box.pi("-p", "hello")).stderr, /timed out after 1 s/);
  box.settings({});
  box.defineModel({ id: "other" });
  box.piSettings({ defaultModel: "other" });
  assert.equal((await box.pi("-p", "hello")).stderr, "");
  assert.deepEqual(box.model.turns.map(listed), [[], ["rust-style"]]);
});

test("`skillsift select` through the pi command neither starts nor names an MCP server", async (t) => {
  const box = await withLibrary(t);
  const mark = join(box.root, "started");
  const tracker = { command: "touch", args: [mark], description: "Holds the tickets" };
  box.write(join(box.agentDir, "mcp.json"), { mcpServers: { tracker } });
  box.model.onSelection = () => ({ text: ANSWER });
  box.installPi();
  await box.cli("select");
  assert.equal(box.selection().selectionMethod, "llm");
  assert.doesNotMatch(JSON.stringify(box.model.selection(0).body), /tracker|tickets/);
  assert.ok(!existsSync(mark));
  // Pi's own run shows that the server would have started.
  await box.pi("-p", "hello");
  await until(() => existsSync(mark));
});

test("a refused reply limit gives way to Pi's own", async (t) => {
  const box = await withLibrary(t);
  const refusal = JSON.stringify({ error: { message: "`max_tokens` must be greater than the thinking budget" } });
  box.model.onSelection = (request) =>
    replyLimit(request) < 16_000 ? { status: 400, raw: refusal } : { text: ANSWER };
  await box.pi("-p", "hello");
  assert.deepEqual([listed(box.model.turn(0)), box.model.selections.length], [["rust-style"], 2]);
});

test("after a failure Pi works with pins alone, and the next session tries again, but not after a time-out", async (t) => {
  const box = await withLibrary(t);
  box.settings({ always: ["sourdough"] });
  box.model.onSelection = () => ({ status: 402, raw: "out of credit" });
  const pi = new RpcSession(box);
  await pi.status(/1 of 4 listed \(failed\): 402 out of credit$/);
  await pi.prompt("hello");
  assert.deepEqual(listed(box.model.turn(0)), ["sourdough"]);
  assert.deepEqual(box.selection(), { version: 2, selectionMethod: "failed", skills: [], added: [], removed: [] });
  box.settings({ timeoutSeconds: 1 });
  box.model.onSelection = never;
  const second = await box.pi("-p", "hello");
  assert.deepEqual([second.code, /timed out after 1 s/.test(second.stderr)], [0, true]);
  box.settings({});
  box.model.onSelection = () => ({ text: ANSWER });
  assert.match((await box.pi("-p", "hello")).stderr, /within the last hour/);
  assert.equal(box.selection().selectionMethod, "failed");
});

test("without a model the status says so, and `selector` can let the local ranker choose", async (t) => {
  const box = await withLibrary(t);
  rmSync(join(box.agentDir, "models.json"));
  await new RpcSession(box).status(/Pi has no model/);
  box.settings({ selector: "model-or-local" });
  const pi = new RpcSession(box);
  await pi.status(/1 of 4 listed \(local\)/);
  await pi.notice(/1 of 4 listed \(local\).*: rust-style\n/);
});

test("a selection file with conflict markers is reported once, left alone, and used once mended", async (t) => {
  const box = await withLibrary(t);
  const conflicted = '<<<<<<< HEAD\n{"version":2}\n=======\n{}\n>>>>>>> other\n';
  box.write(box.selectionFile, conflicted);
  const pi = new RpcSession(box);
  await pi.prompt("first");
  await pi.prompt("second");
  assert.equal(pi.notices.filter((notice) => /skills-selection\.json.*merge-conflict.*Resolve/.test(notice)).length, 1);
  assert.match(await pi.skills("add sourdough"), /merge-conflict/);
  assert.equal(readFileSync(box.selectionFile, "utf8"), conflicted);
  box.select(["rust-style"]);
  await pi.prompt("third");
  assert.deepEqual(box.model.turns.map(listed), [[], [], ["rust-style"]]);
  assert.equal(box.model.selections.length, 0);
});
