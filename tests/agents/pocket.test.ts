import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { getCurrentSystemMessage, type Message } from "@earendil-works/pi-ai";
import { fauxAssistantMessage, fauxToolCall } from "@earendil-works/pi-ai/providers/faux";
import { BINARY, REPO } from "../pi/support/sandbox.ts";
import { StandInPocket } from "./support/pocket.ts";
import { AgentSandbox } from "./support/sandbox.ts";

async function setUp(t: TestContext) {
  const box = await AgentSandbox.create(t);
  const [skillsDir, dataDir] = [join(box.home, ".agents/skills"), join(box.home, ".pi-pocket")];
  const lines = box.library(skillsDir).map((name) => `- ${name}: As Pocket describes it.`);
  const groups = `In ${skillsDir}/<name>/SKILL.md:\n${lines.join("\n")}\n\nAt their own paths:\n- unseen (/x.md): Only Pocket has it.`;
  const ownSection = `<skills>\nPocket's introduction.\n\n${groups}\n</skills>`;
  const binary = join(box.root, "zoë's skillsift");
  copyFileSync(BINARY, binary);
  assert.equal((await box.run([binary, "setup", "pocket"])).code, 0);
  // Pocket links its own packages into this folder.
  symlinkSync(join(REPO, "node_modules"), join(dataDir, "extensions/node_modules"));

  // The drop-in runs in this process, and hands its environment on.
  const { env } = process;
  process.env = box.env;
  const pocket = await StandInPocket.start(dataDir, ownSection);
  t.after(() => pocket.stop().then(() => Object.assign(process, { env })));
  return { box, pocket, skillsDir, ownSection, binary };
}

function skills(messages: Message[] = []): string {
  return getCurrentSystemMessage(messages)?.sections?.skills ?? "";
}

function described(messages?: Message[]): string[] {
  return skills(messages).match(/(?<=^- )[\w-]+/gm) ?? [];
}

function calling(name: string, args: Record<string, string>) {
  return fauxAssistantMessage(fauxToolCall(name, args), { stopReason: "toolUse" });
}

test("the first request has the choice, and search, hints, usage and commands work", async (t) => {
  const { box, pocket, skillsDir, ownSection } = await setUp(t);
  const session = await pocket.open(box.project);
  const file = join(skillsDir, "sourdough/SKILL.md");
  pocket.answers.push(calling("skill_search", { query: "bake bread" }), calling("read", { path: file }));

  await session.say("Hello");

  const [first, searched, read] = pocket.turns;
  assert.deepEqual(described(first), ["unseen", "rust-style"]);
  assert.match(skills(first), /- rust-style: Idiomatic[\s\S]*NAME\/SKILL\.md: django-views pdf-forms sourdough/);
  assert.ok(JSON.stringify(searched?.find(({ role }) => role === "toolResult")).includes(file));
  assert.equal(skills(read), skills(first));
  assert.match(pocket.notices.join("\n"), /rust-style/);
  assert.match((await box.cli("usage", "--json")).stdout, /"name": "sourdough"/);

  const hinted = await session.say("Fill in and merge these PDF forms");
  assert.match(JSON.stringify(hinted.at(-1)), /may suit.*- pdf-forms/);
  assert.deepEqual((await session.say("Thanks")).slice(0, hinted.length), hinted);
  assert.equal(pocket.selections.length, 1);

  assert.match((await session.command("skillsift-list")) ?? "", /rust-style/);
  await session.command("skillsift-add", "pdf-forms");
  assert.deepEqual(described(await session.say("Go on")), ["unseen", "pdf-forms", "rust-style"]);
  pocket.choice = fauxAssistantMessage('{"skills":[{"name":"django-views","why":"Web"}]}');
  await session.command("skillsift-reset");
  assert.deepEqual(described(await session.say("Go on")), ["unseen", "django-views", "pdf-forms"]);
  await session.command("skillsift-off");
  assert.equal(skills(await session.say("Go on")), ownSection);

  const forGuests = [...pocket.commands].filter(([, { scope }]) => scope === "conversation").map(([name]) => name);
  assert.deepEqual(forGuests, ["skillsift-list", "skillsift-search", "skillsift-why"]);
});

test("a failing model leaves every skill named, and a missing binary leaves Pocket's list", async (t) => {
  const { box, pocket, ownSection, binary } = await setUp(t);
  const session = await pocket.open(box.project);
  pocket.choice = fauxAssistantMessage("", { stopReason: "error", errorMessage: "400 No credit is left" });

  assert.match(skills(await session.say("Hello")), /django-views pdf-forms rust-style sourdough/);
  assert.match(pocket.notices.join("\n"), /No credit is left/);

  rmSync(binary);
  assert.equal(skills(await session.say("Go on")), ownSection);
  assert.equal(pocket.notices.filter((notice) => notice.includes("ENOENT")).length, 1);
});

for (const [kind, folder] of [
  ["a remote workspace", () => "ssh://example.invalid/project"],
  ["a folder that is no project", (box: AgentSandbox) => box.home],
] as const) {
  test(`${kind} keeps Pocket's own section`, async (t) => {
    const { box, pocket, ownSection } = await setUp(t);
    const session = await pocket.open(folder(box));

    assert.equal(skills(await session.say("Hello")), ownSection);
    assert.deepEqual([pocket.selections, pocket.notices], [[], []]);
  });
}

test("a project's .pi/skills count until the owner refuses, and its .agents/skills once the owner agrees", async (t) => {
  const box = await AgentSandbox.create(t);
  box.skill(join(box.project, ".pi/skills"), "in-pi");
  box.skill(join(box.project, ".agents/skills"), "in-agents");
  const cases: [boolean | null, string[]][] = [
    [null, ["in-pi"]],
    [true, ["in-agents", "in-pi"]],
    [false, []],
  ];

  for (const [answer, expected] of cases) {
    box.write(join(box.env.PI_CODING_AGENT_DIR ?? join(box.home, ".pi/agent"), "trust.json"), {
      [box.project]: answer,
    });
    const found = JSON.parse((await box.cli("--agent", "pocket", "list", "--json")).stdout).skills;
    assert.deepEqual(found.map(({ name }: any) => name).sort(), expected);
  }
});

test("setup finds Pocket's data folder, and can be repeated and undone", async (t) => {
  const box = await AgentSandbox.create(t);
  const folder = join(box.root, "pocket data/extensions");
  box.write(join(folder, "mine.ts"), "// Mine.");
  box.env.PI_POCKET_DIR = join(folder, "..");

  assert.match((await box.cli("setup", "--dry-run")).stdout, /Pi Pocket: would/);
  assert.ok(!existsSync(join(folder, "skillsift.ts")));
  assert.match((await box.cli("setup", "pocket")).stdout, /Menu → Extensions/);
  assert.match((await box.cli("setup", "pocket")).stdout, /already set up/);
  await box.cli("setup", "pocket", "--remove");
  assert.deepEqual(readdirSync(folder), ["mine.ts"]);
});
