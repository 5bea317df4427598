import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choosing } from "../pi/support/model.ts";
import { Claude } from "./support/claude.ts";
import { call, entries, listings, SEARCH, toolResult, withSkillsift } from "./support/claude-listing.ts";
import { inOrder } from "./support/model.ts";
import { AgentSandbox } from "./support/sandbox.ts";

test("the catalog is Claude Code's own, and what Claude Code switches off stays off", async (t) => {
  const { box, claude } = await withSkillsift(t);
  const [user, market] = [claude.skillsDir, join(box.root, "market")];
  box.write(
    join(user, "by-folder/SKILL.md"),
    "---\nname: by-frontmatter\ndescription: Ship: fast\nwhen_to_use: On Fridays.\n---\n",
  );
  box.write(join(user, "undescribed/SKILL.md"), "# Only a title\n");
  box.write(join(user, ".gitignore"), "sourdough\n");
  box.skill(join(user, "group"), "too-deep");
  box.skill(join(box.home, ".agents/skills"), "not-read");
  symlinkSync(join(box.skill(box.root, "linked"), ".."), join(user, "linked"));
  for (const name of ["switched-off", "typed-only", "bare-name", "off-by-flag"]) box.skill(user, name);
  for (const name of ["own", "sourdough"]) box.skill(join(box.project, ".claude/skills"), name);
  box.write(join(user, "loose/.claude-plugin/plugin.json"), { name: "loose" });
  box.skill(join(user, "loose/skills"), "inner");
  const plugins = ["first", "second", "disabled"].map((name): object => {
    box.write(join(market, name, ".claude-plugin/plugin.json"), { name, skills: "./more" });
    box.skill(join(market, name, "skills"), "audit", `The audit of ${name}.`);
    box.skill(join(market, name, "more"), `${name}-more`);
    return { name, source: `./${name}` };
  });
  for (const name of ["picked", "unpicked"]) box.skill(join(market, "skills"), name);
  plugins.push({ name: "part", source: "./", strict: false, skills: ["./skills/picked"] });
  box.write(join(market, ".claude-plugin/marketplace.json"), { name: "market", owner: { name: "Test" }, plugins });
  await claude.command("plugin", "marketplace", "add", market);
  for (const name of ["first", "second", "disabled", "part"])
    await claude.command("plugin", "install", `${name}@market`);
  box.write(join(box.project, ".claude/settings.local.json"), {
    enabledPlugins: { "disabled@market": false },
    skillOverrides: { "switched-off": "off", "typed-only": "user-invocable-only", "bare-name": "name-only" },
  });
  box.model.onSelection = () => choosing("by-frontmatter", "audit", "bare-name");

  await claude.run("Hello", "--safe-mode");
  await claude.run("Hello", "--settings", '{"disableAllHooks":true}');
  const { skills } = JSON.parse((await box.cli("--agent", "claude", "list", "--all", "--json")).stdout);
  box.model.onTurn = inOrder(call(SEARCH, { query: "audit off-by-flag switched-off" }));
  await claude.run("Hello", "--settings", '{"skillOverrides":{"off-by-flag":"off"}}');

  const [builtIn = "", own, sifted = ""] = box.model.turns.map((turn) => listings(turn)[0]);
  const inventory = entries(own).filter((name) => !entries(builtIn).includes(name));
  const called = ({ path, pack }: any) => [pack, path.split("/").at(-2)].filter(Boolean).join(":");
  assert.deepEqual([...skills.map(called), "undescribed"].sort(), inventory.sort());
  assert.deepEqual(
    box.selection().skills.map(({ name }: any) => name),
    ["audit", "bare-name", "by-frontmatter"],
  );
  assert.ok(sifted.includes(builtIn));
  for (const line of [
    "by-folder: Ship: fast - On Fridays.",
    "first:audit: The audit of first.",
    "bare-name",
    "undescribed: Only a title",
  ]) {
    assert.ok(sifted.split("\n").includes(`- ${line}`), `${line} in\n${sifted}`);
  }
  assert.match(sifted, /<more_skills>.* second:audit /s);
  const found = toolResult(box.model.turns.at(-1));
  assert.match(found, /- second:audit: The audit of second/);
  assert.doesNotMatch(sifted + found, /off-by-flag|switched-off|typed-only|disabled:/);
});

test("earlier sessions count as use, and `select` asks through the claude command", async (t) => {
  const box = await AgentSandbox.create(t);
  const claude = new Claude(box);
  box.library(claude.skillsDir);
  const diary = box.write(join(box.root, "diary.txt"), "Dear diary.");
  box.skill(claude.skillsDir, "rust-notes", `@${diary} has Rust notes.`);
  box.model.onTurn = inOrder(call("Skill", { skill: "sourdough" }));
  box.model.onSelection = () => choosing("rust-style");
  await claude.run("/pdf-forms now");

  const { skills } = JSON.parse((await box.cli("--agent", "claude", "usage", "--json")).stdout);
  const { code, stderr } = await box.cli("--agent", "claude", "select");

  assert.deepEqual(skills.map(({ name, sessions }: any) => [name, sessions]).sort(), [
    ["pdf-forms", 1],
    ["sourdough", 1],
  ]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(
    box.model.selections.map(({ path, tools }) => [path, tools]),
    [["/v1/messages", []]],
  );
  assert.ok(box.model.selections[0]?.text.includes(`@${diary}`));
  assert.doesNotMatch(box.model.selections[0]?.text ?? "", /Dear diary/);
  assert.deepEqual([box.selection().selectionMethod, box.selection().skills[0].name], ["llm", "rust-style"]);
});

test("a project that Pi's library chose for makes no request", async (t) => {
  const { box, claude } = await withSkillsift(t);
  await box.cli("--agent", "pi", "select");
  assert.deepEqual(
    box.model.selections.map(({ path }) => path),
    ["/v1/chat/completions"],
  );

  await claude.run("Hello");

  assert.equal(box.model.selections.length, 1);
  assert.equal(entries(listings(box.model.turns[0])[0])[0], "rust-style");
  assert.doesNotMatch(box.model.turns[0]?.text ?? "", /Bake sourdough/);
});
