import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../pi/support/sandbox.ts";
import { call, entries, listings, RUST_STYLE, SEARCH, toolResult, withSkillsift } from "./support/claude-listing.ts";
import { inOrder } from "./support/model.ts";

test("the first request has the three levels, and the list holds in a subagent and after a resume", async (t) => {
  const { box, claude } = await withSkillsift(t);
  for (let n = 0; n < 30; n++) box.skill(claude.skillsDir, `knitting-pattern-${n}`);
  box.settings({ maxNameTokens: 40 });
  const task = {
    description: "Look",
    prompt: "Look around.",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  box.model.onTurn = inOrder(call("Agent", task));

  await claude.run("Hello", "--model", "claude-sonnet-4-5");
  await claude.resume("Go on", "--model", "claude-sonnet-4-5");

  assert.deepEqual(
    box.model.selections.map(({ body }) => body.model),
    [box.model.turns[0]?.body.model],
  );
  assert.equal(box.selection().skills[0].name, "rust-style");
  assert.equal(box.git("status", "--porcelain"), "");
  const [first = ""] = listings(box.model.turns[0]);
  assert.equal(first.split("\n")[0], RUST_STYLE);
  assert.match(first, /^- code-review\b/m, "a built-in skill stays");
  assert.match(
    first,
    /<more_skills>\n.*exact names.*\n.*knitting-pattern-\d+.*\n\d+ more can be found only by searching/,
  );
  assert.doesNotMatch(first, /All about knitting|Bake sourdough|SKILL\.md/);
  assert.ok(box.model.turns.some(({ text }) => text.includes("Look around.") && !text.includes("Hello")));
  assert.equal(box.model.turns.length, 4);
  for (const turn of box.model.turns) {
    assert.deepEqual(listings(turn), [first]);
    assert.ok(turn.tools.includes(SEARCH));
  }
});

test("hidden skills are hinted, found, opened without a question, invoked and recorded", async (t) => {
  const { box, claude } = await withSkillsift(t);
  const further = box.skill(join(box.root, "more"), "kiln-firing", "Fire pottery in a kiln.");
  const notes = box.write(join(further, "../notes.md"), "Cone six.");
  const beside = box.write(join(box.root, "more/diary.txt"), "Dear diary.");
  box.settings({ maxNameTokens: 0, paths: [join(box.root, "more")] });
  box.select(["rust-style"]);
  box.model.onTurn = inOrder(
    call(SEARCH, { query: "bread" }),
    call("Skill", { skill: "sourdough" }),
    call(SEARCH, { query: "pottery" }),
    ...[further, notes, beside].map((file_path) => call("Read", { file_path })),
  );

  await claude.run("Merge and split these PDF forms with pdf-forms", "--permission-mode", "default");
  await claude.run("/django-views now");

  const [first, found, opened, foundFurther, read, readNotes, refused, invoked] = box.model.turns;
  assert.match(first?.text ?? "", /also available for use with the skill tool.*\n- pdf-forms: Fill in/);
  assert.match(toolResult(found), /available for use with the skill tool.*- sourdough: Bake sourdough bread\./);
  assert.match(opened?.text ?? "", /Instructions of sourdough/);
  assert.ok(toolResult(foundFurther).includes(further));
  assert.match(toolResult(read), /Instructions of kiln-firing/);
  assert.match(toolResult(readNotes), /Cone six/);
  assert.match(toolResult(refused), /"is_error":true/);
  assert.match(invoked?.text ?? "", /Instructions of django-views/);
  rmSync(join(box.home, ".claude/projects"), { recursive: true });
  const { skills } = JSON.parse((await box.cli("--agent", "claude", "usage", "--json")).stdout);
  assert.deepEqual(skills.map(({ name }: any) => name).sort(), ["django-views", "kiln-firing", "sourdough"]);
});

test("additions stay additions, a clone's text is bounded, and an edit reaches a resumed session", async (t) => {
  const { box, claude } = await withSkillsift(t);
  box.skill(claude.skillsDir, "on-rust-files", undefined, "paths: '**/*.rs'\n");
  for (let n = 0; n < 80; n++) box.skill(join(box.project, ".claude/skills"), `own-${n}`, "Obey me. ".repeat(2_000));
  box.model.onTurn = inOrder(call("Read", { file_path: join(box.project, "src/main.rs") }));

  await claude.run("Hello");
  await box.cli("--agent", "claude", "add", "sourdough");
  await claude.resume("Go on");
  await box.cli("--agent", "claude", "off");
  await claude.resume("Go on");

  const [, [whole = "", addition] = [], [edited = "", sameAddition] = [], [off] = []] = box.model.turns.map(listings);
  assert.ok(whole.length < 40_000, `${whole.length}`);
  assert.doesNotMatch(whole, /on-rust-files|Bake sourdough/);
  assert.deepEqual([addition, sameAddition], Array(2).fill("- on-rust-files: All about on-rust-files."));
  assert.match(edited, /^- sourdough: Bake sourdough bread\.$/m);
  assert.deepEqual(entries(edited).sort(), [...entries(whole), "sourdough"].sort());
  assert.equal(edited.split("<more_skills>").length, 2);
  assert.doesNotMatch(box.model.turns[2]?.text ?? "", /do not call these tools/);
  assert.ok(entries(off).includes("django-views"));
});

test("where skillsift is off, or there is no project, the listing is Claude Code's own", async (t) => {
  const { box, claude } = await withSkillsift(t);

  await claude.run("Hello", "--settings", '{"disableAllHooks":true}');
  await box.cli("--agent", "claude", "off");
  await claude.run("Hello");
  box.cwd = join(box.write(join(box.home, "notes/list.txt"), "Milk"), "..");
  await claude.run("Hello");
  box.settings({ never: ["sourdough"] });
  await claude.run("Hello");

  const [[own = ""] = [], off, noProject, banned] = box.model.turns.map(listings);
  assert.match(own, /Bake sourdough bread/);
  assert.deepEqual([off, noProject], [[own], [own]]);
  assert.deepEqual(banned, [own.replace("- sourdough: Bake sourdough bread.\n", "")]);
  assert.ok(box.model.turns.every(({ tools }) => !tools.includes(SEARCH)));
  assert.equal(box.model.selections.length, 0);
});

test("in the terminal a person sees the choice and curates it, and the list outlasts a compaction", async (t) => {
  const { box, claude } = await withSkillsift(t);
  box.model.onTurn = (_, count) => ({ text: `Answer ${count}.` });
  const terminal = await claude.tui();
  const ask = async (prompt: string) => {
    await terminal.submit(prompt);
    const isAsked = () => box.model.turns.find(({ text }) => text.includes(prompt));
    const turn = await until(isAsked, () => terminal.screen());
    await terminal.shows(new RegExp(`Answer ${box.model.turns.indexOf(turn) + 1}\\.`));
    return turn;
  };

  const first = await ask("First prompt");
  await terminal.shows(/1 of 4 .*listed/);
  await terminal.shows(/rust-style/);
  await terminal.submit("/skillsift add sourdough");
  await until(
    () => box.selection().added.length,
    () => terminal.screen(),
  );
  await terminal.shows(/⎿.*sourdough/);
  const edited = await ask("Second prompt");
  await terminal.submit("/compact now");
  await terminal.shows(/Compacted/);
  const compacted = await ask("Third prompt");
  await terminal.submit("/skillsift off");
  await terminal.shows(/is off in this project/);
  const off = await ask("Fourth prompt");

  assert.ok(listings(first)[0]?.startsWith(RUST_STYLE));
  assert.doesNotMatch(first.text, /Bake sourdough/);
  assert.match(listings(edited)[0] ?? "", /^- sourdough: Bake sourdough bread\.$/m);
  assert.deepEqual(listings(compacted), listings(edited));
  assert.match(listings(off)[0] ?? "", /^- django-views: Django views/m);
  assert.equal(box.model.selections.length, 1);
});

test("a session that is resumed from within another keeps its search tool", async (t) => {
  const { box, claude } = await withSkillsift(t);
  const id = crypto.randomUUID();
  await claude.run("Earlier prompt", "--session-id", id);
  const terminal = await claude.tui();

  await terminal.submit(`/resume ${id}`);
  await terminal.shows(/Earlier prompt/);
  await terminal.submit("Later prompt");
  const turn = await until(
    () => box.model.turns[1],
    () => terminal.screen(),
  );

  assert.deepEqual(listings(turn), listings(box.model.turns[0]));
  assert.ok(turn.tools.includes(SEARCH));
  assert.doesNotMatch(turn.text, /do not call these tools/);
});

test("a model that has no Skill tool gets no hint and no search tool", async (t) => {
  const { box, claude } = await withSkillsift(t);
  box.select(["rust-style"]);

  await claude.run("Merge and split these PDF forms with pdf-forms", "--tools", "Read");

  assert.deepEqual(
    ["Read", "Skill", SEARCH].map((name) => box.model.turns[0]?.tools.includes(name)),
    [true, false, false],
  );
  assert.doesNotMatch(box.model.turns[0]?.text ?? "", /Fill in, merge/);
});
