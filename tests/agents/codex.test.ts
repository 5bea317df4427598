import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choosing } from "../pi/support/model.ts";
import { BINARY, until } from "../pi/support/sandbox.ts";
import { listsIn, onlyListIn, withCodex } from "./support/codex-setup.ts";
import { inOrder } from "./support/model.ts";

const CHOSEN = /^- rust-style: Idiomatic Rust, with ownership, errors and traits\. \(file: .*SKILL\.md\)$/m;
const shell = (cmd: string) => ({ toolCall: { name: "exec_command", arguments: { cmd } } });
const mcp = (name: string, input: object) => ({ toolCall: { namespace: "mcp__skillsift", name, arguments: input } });

test("the first session chooses with Codex's model, and keeps its list", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  box.write(join(box.project, "AGENTS.md"), "Keep the zebra quiet.");
  codex.configure('[mcp_servers."my.own"]\ncommand = "true"');
  await codex.run("Hello");
  const builtIn = [...onlyListIn(box.model.turns.pop()).matchAll(/^- ([\w-]+): \(file: r\d\//gm)]
    .map(([, name]) => name)
    .filter((name) => existsSync(join(box.home, ".codex/skills/.system", name ?? "")));
  await setUp();
  box.settings({ maxNameTokens: 45 });
  for (let number = 0; number < 30; number++) box.skill(codex.skillsDir, `knitting-pattern-${number}`, "Knit socks.");
  box.model.onSelection = () => choosing("rust-style");

  const { code, stderr } = await codex.run("Hello", "--model", "gpt-6.3-astra");

  assert.equal(code, 0, stderr);
  assert.equal(box.model.selections.length, 1);
  const [{ body, text } = assert.fail()] = box.model.selections;
  assert.equal(body.model, "gpt-6.3-astra");
  assert.doesNotMatch(JSON.stringify(body), /"tools":\[\{|skills_instructions|zebra|skillsift doctor/);
  assert.equal(text.split('{"skills":[').length, 2, text);
  // This model gets its tools in a message, so its turns count as asides.
  const list = onlyListIn(box.model.asides[0]);
  assert.match(list, CHOSEN);
  assert.match(list, /NAME\/SKILL\.md: \w[\s\S]*\d+ more can be found only by searching/);
  assert.doesNotMatch(list, /Bake sourdough/);
  assert.ok(builtIn.length > 0);
  assert.deepEqual([...list.matchAll(/^- ([\w-]+): \(file: /gm)].map(([, name]) => name).sort(), builtIn.sort());

  await codex.resume("Again", "--model", "gpt-6.3-astra");
  assert.equal(onlyListIn(box.model.asides.at(-1)), list);
  await codex.run("Another session");
  assert.equal(onlyListIn(box.model.turns[0]), list);
  assert.equal(box.model.selections.length, 1);
});

test("hidden skills are hinted, found, opened and invoked, and their use is recorded", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  const extra = box.skill(join(box.home, "more skills"), "origami", "Fold paper cranes.");
  box.settings({ paths: ["~/more skills"] });
  box.select(["rust-style"]);
  box.skill(codex.skillsDir, "juggling", "Juggle three balls.");
  await codex.run("$juggling before the setup");
  await setUp();
  box.model.turns.length = 0;
  box.model.onTurn = inOrder(
    mcp("skill_search", { query: "paper cranes" }),
    mcp("skill_read", { name: "origami" }),
    shell("cat ~/.agents/skills/pdf-forms/SKILL.md"),
  );

  await codex.run("Fill in and merge these PDF forms");

  const [first, searched, read, opened] = box.model.turns;
  assert.match(first?.system ?? "", /may suit an installed skill.*\n- pdf-forms: /);
  assert.ok(searched?.text.includes(extra), searched?.text.slice(-2000));
  assert.match(read?.text ?? "", /Instructions of origami/);
  assert.match(opened?.text ?? "", /Instructions of pdf-forms/);
  assert.equal(onlyListIn(opened), onlyListIn(first));

  await codex.run("$sourdough for Sunday");
  assert.match(box.model.turns.at(-1)?.text ?? "", /Instructions of sourdough/);
  const { skills } = JSON.parse((await box.cli("--agent", "codex", "usage", "--json")).stdout);
  const used = skills.map(({ name, sessions }: { name: string; sessions: number }) => `${name} ${sessions}`);
  assert.deepEqual(used.sort(), ["juggling 1", "origami 1", "pdf-forms 1", "sourdough 1"]);
});

test("in the terminal the person sees the choice, and the list holds in subagents and after compaction", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  await setUp();
  box.model.onSelection = () => choosing("rust-style");
  const spawn = { namespace: "multi_agent_v1", name: "spawn_agent", arguments: { message: "Count the ledgers." } };
  box.model.onTurn = inOrder({ toolCall: spawn });
  const terminal = await codex.tui();

  await terminal.submit("Hello");
  await terminal.shows(/skillsift: .*rust-style[\s\S]*Done\./);
  const ofSubagent = () => box.model.turns.find(({ text }) => !text.includes("Hello"));
  await until(ofSubagent, () => "the subagent's request");
  const list = onlyListIn(box.model.turns[0]);
  assert.match(list, CHOSEN);
  assert.equal(onlyListIn(ofSubagent()), list);

  await terminal.submit("/compact");
  await terminal.shows(/compacted/i);
  await terminal.submit("Afterwards");
  const afterwards = () => box.model.turns.find(({ text }) => text.includes("Afterwards"));
  await until(afterwards, () => "the request after compaction");
  assert.equal(onlyListIn(afterwards()), list);
});

test("a forked subagent has one list, and gets it back after a compaction", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  await setUp();
  box.select(["rust-style"]);
  const input = { message: "Count the ledgers.", fork_context: true };
  const ofParent = inOrder({ toolCall: { namespace: "multi_agent_v1", name: "spawn_agent", arguments: input } });
  const ofSubagent = inOrder({ ...shell("true"), totalTokens: 100_000 }, shell("true"));
  const lists: number[] = [];
  const finished = Promise.withResolvers<void>();
  box.model.onTurn = async (request, count) => {
    if (!request.headers["x-openai-subagent"]) {
      if (count > 1) await finished.promise;
      return ofParent(request, count);
    }
    if (lists.push(listsIn(request).length) === 3) finished.resolve();
    return ofSubagent(request, count);
  };

  await codex.run("Hello", "-c", "model_auto_compact_token_limit=90000");

  assert.deepEqual(lists, [1, 0, 1]);
});

test("when it is off, or outside a project, the model gets Codex's own list", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  const listOfRun = async () => {
    await codex.run("Hello", "--skip-git-repo-check");
    return onlyListIn(box.model.turns.at(-1));
  };
  const own = await listOfRun();
  await setUp();

  await box.cli("off");
  assert.equal(await listOfRun(), own);
  box.cwd = box.home;
  assert.equal(await listOfRun(), own);
  box.settings({ never: ["sourdough"] });
  assert.match(await listOfRun(), /NAME\/SKILL\.md: django-views pdf-forms rust-style\n/);
  assert.equal(box.model.selections.length, 0);
});

test("skills stay within reach whatever becomes of the binary or the hooks", async (t) => {
  const { box, codex } = await withCodex(t);
  await codex.run("Hello");
  const own = onlyListIn(box.model.turns.pop());
  const binary = join(box.root, "it's a cöpy");
  copyFileSync(BINARY, binary);
  assert.equal((await box.run([binary, "setup", "codex"])).code, 0);
  box.select(["rust-style"]);
  const request = async (...flags: string[]) => {
    assert.equal((await codex.run("Hello", ...flags)).code, 0);
    return box.model.turns.pop();
  };
  const assertHasOnlyInstruction = async (...flags: string[]) => {
    const sent = await request(...flags);
    assert.deepEqual(listsIn(sent), []);
    assert.match(sent?.system ?? "", /tell the user once to run `skillsift doctor`.*~\/\.agents\/skills/);
    assert.ok(sent?.tools.includes("mcp__skillsift.skill_search"), sent?.tools.join());
  };
  assert.match(onlyListIn(await request()), CHOSEN);
  await assertHasOnlyInstruction("--disable", "hooks");

  const hooksFile = join(box.home, ".codex/hooks.json");
  const hooks = readFileSync(hooksFile, "utf8");
  writeFileSync(hooksFile, hooks.replace('"timeout": 30', '"timeout": 31'));
  await assertHasOnlyInstruction();
  writeFileSync(hooksFile, hooks);

  rmSync(binary);
  assert.equal(onlyListIn(await request()), own);
  writeFileSync(binary, "#!/bin/sh\necho '{\"hook'; kill -KILL $$\n", { mode: 0o755 });
  const terminal = await codex.tui();
  await terminal.submit("Hello");
  await terminal.shows(/skillsift is missing or failed[\s\S]*Done\./);
  assert.equal(onlyListIn(box.model.turns[0]), own);
});

test("a slow answer is saved for the next session, while those before it go ahead with names", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  await setUp();
  const answer = Promise.withResolvers<ReturnType<typeof choosing>>();
  box.model.onSelection = () => answer.promise;

  const first = codex.run("Hello");
  await until(
    () => box.model.selections.length > 0,
    () => "the request for a choice",
  );
  await Promise.all([first, codex.run("Hello")]);
  for (const turn of [box.model.turns[0], box.model.turns[1]]) {
    assert.match(onlyListIn(turn), /NAME\/SKILL\.md: django-views pdf-forms rust-style sourdough\n/);
  }

  answer.resolve(choosing("rust-style"));
  await until(
    () => existsSync(box.selectionFile),
    () => "the selection file",
  );
  await codex.run("Hello");
  assert.match(onlyListIn(box.model.turns[2]), CHOSEN);
  assert.equal(box.model.selections.length, 1);
});

test("the session's own provider chooses, and `select` uses Codex's default", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  await setUp();
  const provider = `name = "other"\nbase_url = "${box.model.url}/v1"\nhttp_headers = { x-provider = "other" }`;
  box.write(
    join(box.home, ".codex/work.config.toml"),
    `model_provider = "other"\n[model_providers.other]\n${provider}`,
  );
  box.model.onSelection = inOrder({ status: 400 }, choosing("rust-style"));

  await codex.run("Hello", "--ephemeral", "--profile", "work");
  assert.equal(box.model.selections.length, 0);
  await codex.run("Hello", "--profile", "work");
  assert.equal(box.model.selections[0]?.headers["x-provider"], "other");
  assert.equal(box.selection().selectionMethod, "failed");
  for (const turn of box.model.turns) assert.match(onlyListIn(turn), /django-views pdf-forms rust-style sourdough/);

  const { code, stdout, stderr } = await box.cli("--agent", "codex", "select");
  assert.equal(code, 0, stderr);
  assert.match(stdout, /rust-style/);
  const { headers, body, tools } = box.model.selections[1] ?? assert.fail();
  assert.deepEqual([headers["x-provider"], body.model, tools], [undefined, "scripted", []]);
});
