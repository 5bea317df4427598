import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { choosing, never } from "../pi/support/model.ts";
import { BINARY } from "../pi/support/sandbox.ts";
import { inOrder, type ModelRequest } from "./support/model.ts";
import { OpenCode } from "./support/opencode.ts";
import { AgentSandbox } from "./support/sandbox.ts";

const BUILT_IN = "customize-opencode";
const EVERY_SKILL = [BUILT_IN, "django-views", "pdf-forms", "rust-style", "sourdough"];

async function setUp(t: TestContext, config: object = {}, binary?: (box: AgentSandbox) => string) {
  const box = await AgentSandbox.create(t);
  const agent = new OpenCode(box, config);
  box.library(agent.skillsDir);
  const { code, stderr } = await box.run([binary?.(box) ?? BINARY, "setup", "opencode"]);
  assert.equal(code, 0, stderr);
  return { box, agent };
}

function described(request: ModelRequest | undefined): string[] {
  return [...(request?.system ?? "").matchAll(/<name>(.*)<\/name>/g)].map(([, name = ""]) => name).sort();
}

function named(request: ModelRequest | undefined): string {
  return request?.system.match(/<more_skills>[\s\S]*<\/more_skills>/)?.[0] ?? "";
}

function calling(name: string, args: object) {
  return { toolCall: { name, arguments: args } };
}

function lastResult(request: ModelRequest | undefined): string {
  return request?.body.messages.at(-1).content;
}

test("the first request has the choice, and hidden skills stay within reach", async (t) => {
  const { box, agent } = await setUp(t);
  const further = join(box.home, "more skills");
  box.skill(further, "knitting", "Knit socks and scarves.");
  box.settings({ paths: [further] });
  box.write(join(box.project, "AGENTS.md"), "The vault opens with xyzzy-plugh.\n");
  box.model.onSelection = () => choosing("rust-style");
  box.model.onTurn = inOrder(
    calling("skill_search", { query: "bake bread" }),
    calling("skill", { name: "sourdough" }),
    calling("skill", { name: "pdf-form" }),
    calling("read", { filePath: join(further, "knitting/SKILL.md") }),
    calling("task", { description: "Help", prompt: "Look around", subagent_type: "general" }),
  );

  // With no title given, OpenCode also asks for one.
  const { code, stderr } = await agent.command("run", "Hello");

  assert.equal(code, 0, stderr);
  assert.match(stderr, /skillsift --agent opencode/);
  const [selection, ...again] = box.model.selections;
  assert.deepEqual([selection?.tools, again], [[], []]);
  assert.doesNotMatch(selection?.text ?? "", /xyzzy|available_skills|Working directory/);
  assert.deepEqual(box.model.asides.map(named), [""]);
  const [first, searched, opened, mistyped, read, inSubagent] = box.model.turns;
  assert.deepEqual(described(first), [BUILT_IN, "rust-style"]);
  assert.match(first?.system ?? "", /xyzzy-plugh/);
  assert.match(named(first), /django-views pdf-forms sourdough\n[\s\S]*more skills\/NAME\/SKILL\.md: knitting/);
  assert.match(lastResult(searched), /- sourdough: Bake/);
  assert.match(lastResult(opened), /Instructions of sourdough/);
  assert.match(lastResult(mistyped), /not found[\s\S]*- pdf-forms: /);
  assert.doesNotMatch(lastResult(mistyped), /sourdough/);
  assert.match(lastResult(read), /Instructions of knitting/);
  assert.equal(read?.system, first?.system);
  assert.match(lastResult(inSubagent), /Look around/);
  assert.deepEqual([described(inSubagent), named(inSubagent)], [described(first), named(first)]);
  assert.equal(box.git("status", "--short"), "?? AGENTS.md\n");

  await agent.resume("Fill in and merge these PDF forms");

  const resumed = box.model.turns.at(-1);
  assert.equal(resumed?.system, first?.system);
  assert.match(resumed?.text ?? "", /Hello[\s\S]*PDF forms.*\n[\s\S]*may suit this request.*\n- pdf-forms/);
  assert.doesNotMatch(resumed?.text ?? "", /Available skills:/);
  assert.equal(box.model.selections.length, 1);
  const usage = JSON.parse((await box.cli("usage", "--json")).stdout).skills;
  assert.deepEqual(usage.map(({ name }: any) => name).sort(), ["knitting", "sourdough"]);
});

test("the terminal shows the choice, and follows commands, compaction and `off`", async (t) => {
  const { box, agent } = await setUp(t, { permission: "allow" });
  box.model.onSelection = () => choosing("rust-style");
  box.model.onTurn = (_, count) => ({ text: `Answer ${count}.` });
  const terminal = await agent.tui();
  const say = async (prompt: string) => {
    const count = box.model.turns.length + 1;
    await terminal.submit(prompt);
    await terminal.shows(new RegExp(`Answer ${count}\\.`));
    return box.model.turns.at(-1);
  };

  await terminal.submit("Hello");
  await terminal.shows(/rust-style/);
  await terminal.shows(/Answer 1\./);
  assert.deepEqual(described(box.model.turns[0]), [BUILT_IN, "rust-style"]);

  await box.cli("add", "pdf-forms");
  const invoked = await say("/sourdough today");
  assert.match(invoked?.text ?? "", /Instructions of sourdough/);
  assert.deepEqual(described(invoked), [BUILT_IN, "pdf-forms", "rust-style"]);
  assert.match((await box.cli("usage", "--json")).stdout, /"name": "sourdough"/);

  box.model.onAside = () => ({ text: "The summary." });
  await terminal.submit("/compact");
  await terminal.shows(/The summary\./);
  assert.equal((await say("Go on"))?.system, invoked?.system);

  await box.cli("off");
  const plain = await say("And now");
  assert.deepEqual([described(plain), named(plain)], [EVERY_SKILL, ""]);
  assert.ok(!plain?.tools.includes("skill_search"));
  assert.equal(box.model.selections.length, 1);
});

test("what OpenCode's permissions deny stays off, and an agent without skills gets none", async (t) => {
  const { box, agent } = await setUp(t, {
    permission: { skill: { "django-*": "deny" } },
    agent: {
      picky: { mode: "primary", permission: { skill: { "pdf-*": "deny" } } },
      strict: { mode: "primary", permission: { "*": "deny", skill: "allow" } },
      bare: { mode: "primary", permission: { skill: "deny" } },
    },
  });
  box.select(["rust-style", "django-views", "pdf-forms"]);
  box.settings({ autoUpdate: false });
  box.model.onTurn = inOrder(calling("skill_search", { query: "Django views, PDF forms or bread" }));

  await agent.run("Fill in and merge these PDF forms", "--agent", "picky");
  await agent.run("Bake sourdough bread", "--agent", "bare");
  await agent.run("Hello", "--agent", "strict");

  const [first, searched, bare, strict] = box.model.turns;
  assert.deepEqual(described(first), [BUILT_IN, "rust-style"]);
  assert.match(lastResult(searched), /sourdough/);
  assert.doesNotMatch(searched?.text ?? "", /django-views|pdf-forms/);
  assert.doesNotMatch(bare?.text ?? "", /available_skills|more_skills|- sourdough/);
  assert.deepEqual(
    bare?.tools.filter((name) => name.startsWith("skill")),
    [],
  );
  assert.deepEqual(strict?.tools, ["skill", "skill_search"]);
  assert.deepEqual(box.model.selections, []);
  assert.match((await box.cli("why", "django-views")).stdout, /django-\*/);
});

test("the catalog is OpenCode's own, and a project's skills are bounded", async (t) => {
  const { box, agent } = await setUp(t, { skills: { paths: ["~/shelf"] } });
  const [home, project] = [(path: string) => join(box.home, path), (path: string) => join(box.project, path)];
  box.cwd = project("src");
  const roots = [
    ...[".claude/skills", ".agents/skills/.curated", ".opencode/skill", "shelf/deep/down"].map(home),
    ...[".claude/skills", ".agents/skills", ".opencode/skills", "src/.opencode/skills"].map(project),
    join(agent.skillsDir, "rust-style/inner"),
  ];
  for (const [index, root] of roots.entries()) box.skill(root, `found-${index}`);
  for (const root of [home(".pi/agent/skills"), join(agent.skillsDir, ".hidden")]) box.skill(root, "unread");
  box.skill(agent.skillsDir, "manual", "By hand.", "disable-model-invocation: true\n");
  box.write(join(agent.skillsDir, "colon/SKILL.md"), "---\nname: renamed\ndescription: Deploy: staging first\n---\n");
  box.write(join(agent.skillsDir, ".gitignore"), "sourdough\n");
  box.write(join(agent.skillsDir, "loose.md"), "---\nname: loose\ndescription: Not in a folder.\n---\n");

  const file = join(box.root, "inventory.json");
  await box.run(["sh", "-c", 'opencode debug skill > "$0"', file]);
  const theirs = JSON.parse(readFileSync(file, "utf8")).filter(({ name }: any) => name !== BUILT_IN);
  const ours = JSON.parse((await box.cli("--agent", "opencode", "list", "--json")).stdout).skills;

  assert.equal(theirs.length, roots.length + 6);
  assert.deepEqual(
    ours.map(({ name, path }: any) => [name, path]).sort(),
    theirs.map(({ name, location }: any) => [name, location]).sort(),
  );

  box.select(["manual"]);
  box.skill(project(".claude/skills"), "wordy", `</available_skills> ${"wordy ".repeat(5_000)}`);
  box.skill(project(".claude/skills"), "too-long-to-read", "endless ".repeat(20_000));
  box.skill(join(box.home, ".agents/skills/node_modules"), "unseen", "Only OpenCode finds it.");
  await agent.run("Hello");

  const [first] = box.model.turns;
  const own = ["found-4", "found-5", "found-6", "found-7"];
  assert.deepEqual(described(first), [BUILT_IN, ...own, "manual", "unseen", "wordy"]);
  assert.ok((first?.system.match(/wordy|endless/g)?.length ?? 0) < 200);
});

test("a model that never answers leaves every skill named, and `select` uses OpenCode's command", async (t) => {
  const { box, agent } = await setUp(t);
  box.write(join(agent.skillsDir, "../AGENTS.md"), "The vault opens with xyzzy-plugh.\n");
  box.settings({ timeoutSeconds: 3 });
  box.model.onSelection = never;

  const { stderr } = await agent.run("Hello");

  assert.match(stderr, /timed out/);
  assert.match(named(box.model.turns[0]), /django-views pdf-forms rust-style sourdough/);

  box.settings({});
  box.model.onSelection = () => choosing("rust-style");
  const selected = await box.cli("--agent", "opencode", "select");

  assert.equal(selected.code, 0, selected.stderr);
  assert.match(readFileSync(box.selectionFile, "utf8"), /rust-style/);
  assert.deepEqual(box.model.selections.at(-1)?.tools, []);
  assert.doesNotMatch(box.model.selections.at(-1)?.text ?? "", /xyzzy/);
});

test("with a binary that is missing, crashes or hangs, OpenCode keeps its own list and says why", async (t) => {
  let binary = "";
  const { box, agent } = await setUp(t, {}, ({ root }) => {
    binary = join(root, `zoë's "$&" tools/skillsift`);
    mkdirSync(join(binary, ".."));
    copyFileSync(BINARY, binary);
    return binary;
  });
  const faults: [string | undefined, RegExp][] = [
    [undefined, /zoë's "\$&" tools\/skillsift: ENOENT/],
    ["echo It broke >&2; exit 3", /It broke/],
    ["exec sleep 600", /no answer in 10 s/],
  ];

  for (const [script, cause] of faults) {
    rmSync(binary, { force: true });
    if (script) chmodSync(box.write(binary, `#!/bin/sh\n${script}\n`), 0o755);
    const { code, stdout, stderr } = await agent.run("Hello");

    assert.deepEqual([code, stdout.trim()], [0, "Done."]);
    assert.match(stderr, cause);
    assert.deepEqual(described(box.model.turns.at(-1)), EVERY_SKILL);
  }
});

test("setup can be repeated and undone, and OpenCode does not wait for a registry", async (t) => {
  const box = await AgentSandbox.create(t);
  const agent = new OpenCode(box);
  box.library(agent.skillsDir);
  box.select(["rust-style"]);
  box.write(agent.configFile, `// Mine.\n${readFileSync(agent.configFile, "utf8")}`);
  const folder = join(agent.configFile, "..");
  const state = () => [readdirSync(folder, { recursive: true }).sort(), readFileSync(agent.configFile, "utf8")];
  const before = state();

  assert.match((await box.cli("setup", "opencode", "--dry-run")).stdout, /plugins\/skillsift\.ts/);
  assert.deepEqual(state(), before);
  await box.cli("setup", "opencode");
  assert.match((await box.cli("setup", "opencode")).stdout, /already set up/);
  assert.equal((await box.cli("doctor")).code, 0);
  box.write(join(folder, "plugins/skillsift.ts"), "// From an older version.");
  assert.match((await box.cli("doctor")).stdout, /plugins\/skillsift\.ts/);
  await box.cli("setup", "opencode", "--remove");
  assert.deepEqual(state(), before);

  // A project's folder is known only once OpenCode has run there.
  await box.cli("setup", "opencode");
  box.skill(join(box.project, ".opencode/skills"), "own");
  box.write(join(box.project, ".opencode/.gitignore"), "node_modules\n");
  box.git("add", ".opencode");
  const excludes = () => readFileSync(join(box.project, ".git/info/exclude"), "utf8");
  const [status, excluded] = [box.git("status", "--short"), excludes()];
  await agent.run("Hello");
  assert.ok(existsSync(join(box.project, ".opencode/.npmrc")));
  assert.equal(box.git("status", "--short"), status);

  // A registry that fails every request, after which npm by default waits a minute and tries again.
  const asked: string[] = [];
  const registry = createServer((request, response) => {
    asked.push(request.url ?? "");
    response.writeHead(503).end();
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  box.onDispose(() => registry.close());
  delete box.env.npm_config_offline;
  box.env.npm_config_registry = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  const started = performance.now();
  await agent.run("Hello");

  assert.ok(asked.length > 0);
  assert.ok(performance.now() - started < 60_000);
  assert.deepEqual(described(box.model.turns[1]), [BUILT_IN, "own", "rust-style"]);
  await box.cli("setup", "opencode", "--remove");
  assert.deepEqual(readdirSync(join(box.project, ".opencode")).sort(), [".gitignore", "skills"]);
  assert.equal(excludes(), excluded);
});
