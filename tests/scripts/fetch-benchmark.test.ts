import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { readDefinition } from "../../scripts/benchmark/definition.ts";
import { Fixture, type Tree } from "./benchmark-fixture.ts";

/** Defines a library of one skill, and the project `app` with one case and one task. */
function defineProject(fixture: Fixture, tree: Tree, maintainerPicks: string[] = []) {
  const skills = fixture.commit("acme/skills", { "web/SKILL.md": "The web skill." });
  const project = fixture.commit("acme/app", tree);
  fixture.define("sources/library", [{ folder: "web", ...skills, path: "web/SKILL.md" }]);
  fixture.define("sources/projects", [{ id: "app", ...project }]);
  fixture.define("labels/cases", [{ id: "app", maintainerPicks }]);
  fixture.define("labels/tasks", [{ project: "app" }]);
  return { skills, project };
}

function buildWhole(fixture: Fixture, folder?: string, mirror?: string) {
  const run = fixture.build(folder, mirror);
  assert.equal(run.status, 0, run.stderr);
  return run;
}

test("builds every dataset from the pinned commit, not from the newest", (context) => {
  const fixture = new Fixture(context);
  const pin = fixture.commit("acme/all", {
    "README.md": "An app.\n",
    "api/package.json": "{}",
    "api/main.js": "code",
    "a.md": "A",
    "b.md": "B",
    "c.md": "Ç",
    "keywords.json": '{"q": ["one", "two"]}',
  });
  fixture.commit("acme/all", { "README.md": "Newer.\n" });
  fixture.define("sources/library", [{ folder: "a", ...pin, path: "a.md" }]);
  fixture.define("sources/task-skills", [{ folder: "b", ...pin, path: "b.md" }]);
  fixture.define("sources/picked-skills", [{ folder: "c", ...pin, path: "c.md" }]);
  fixture.define("sources/picking-projects", [{ id: "app", ...pin }]);
  fixture.define("sources/queries", [{ id: "q", ...pin, path: "c.md", keywordsPath: "keywords.json" }]);
  fixture.define("labels/picks", [{ id: "app", maintainerPicks: [] }]);
  fixture.define("labels/queries", [{ id: "q", skills: ["b"] }]);

  assert.match(buildWhole(fixture).stderr, /^\[1\/1\] acme\/all$/m);
  assert.deepEqual(fixture.built(), {
    "library-40/a/SKILL.md": "A",
    "library-200/a/SKILL.md": "A",
    "library-1200/a/SKILL.md": "A",
    "library-tasks/a/SKILL.md": "A",
    "library-tasks/b/SKILL.md": "B",
    "cases.jsonl": "",
    "tasks.jsonl": "",
    "neutral.json": '["review"]\n',
    "queries.jsonl": '{"id":"q","keywords":"one; two","task":"Ç","skills":["b"]}\n',
    "picks/library/a/SKILL.md": "A",
    "picks/library/c/SKILL.md": "Ç",
    "picks/cases.jsonl": '{"id":"app","maintainerPicks":[]}\n',
    "picks/projects/app/README.md": "An app.\n",
    "picks/projects/app/api/package.json": "{}",
    "picks/projects/app/api/main.js": "",
    "picks/projects/app/a.md": "",
    "picks/projects/app/b.md": "",
    "picks/projects/app/c.md": "",
    "picks/projects/app/keywords.json": "",
  });
  assert.deepEqual(readdirSync(join(fixture.root, "out/picks/projects/app/.git")), []);
});

test("keeps the traces of installed skills out of a project, and its technologies in", (context) => {
  const fixture = new Fixture(context);
  const readme = [
    "# App\nBuilt with Astro.\nRun web-audit first.\nSee .claude/notes.md.\nAsk own-helper.",
    "## Skills\nastro\n```sh\n# install\n```\n### More\nseo",
    "## Use\n<!-- autoskills:start -->\n## Astro\nA summary.\n<!-- autoskills:end -->\nStart it.",
  ];
  const tree = {
    "README.md": readme.join("\n"),
    ".gitignore": "dist\n.agents/\n",
    "package.json": '{"dependencies": {"astro": "5"}}',
    "astro.config.mjs": "",
    "skills-lock.json": "{}",
    ".agents/rules.md": "",
    ".other/skills/astro": { link: "../../skills/astro" },
    "skills/own-helper/SKILL.md": "",
    "skills/own-helper/package.json": "{}",
    ".web-audit/results.md": "",
    "src/skills/fireball.ts": "",
  };
  defineProject(fixture, tree, ["astro", "seo", "web-audit"]);
  buildWhole(fixture);
  assert.deepEqual(fixture.built("out/projects/app"), {
    "README.md": "# App\nBuilt with Astro.\n## Use\n\nStart it.",
    ".gitignore": "dist\n",
    "package.json": tree["package.json"],
    "astro.config.mjs": "",
    "src/skills/fireball.ts": "",
  });
});

test("takes authors' prompts, but not those that spell the name or should find nothing", (context) => {
  const fixture = new Fixture(context);
  const pin = fixture.commit("acme/skills", {
    "skills/ads/SKILL.md": "Ads",
    "skills/ads/evals/evals.json": JSON.stringify({ evals: [{ prompt: "Use Ads." }, { prompt: "Get leads." }] }),
    "skills/mail/SKILL.md": "Mail",
    "skills/mail/evals/evals.json": JSON.stringify([
      { question: "Bake.", expected_skill: null },
      { question: "Cook.", should_trigger: false },
      { question: "Buy clicks.", expected_skill: "ads" },
      { question: "Sing.", expected_skill: "absent" },
      { prompt: "Make a banner.", expected_output: "Should defer to another skill." },
    ]),
  });
  fixture.define("sources/authors", [{ id: "acme", ...pin, path: "skills" }]);
  buildWhole(fixture);
  assert.deepEqual(fixture.built("out/authors/acme"), {
    "library/ads/SKILL.md": "Ads",
    "library/mail/SKILL.md": "Mail",
    "queries.jsonl":
      '{"id":"ads-2","task":"Get leads.","skills":["ads"]}\n{"id":"mail-3","task":"Buy clicks.","skills":["ads"]}\n',
  });
});

test("names each source that has gone, builds the rest, and resumes without fetching it again", (context) => {
  const fixture = new Fixture(context);
  const { project } = defineProject(fixture, { "README.md": "An app." });
  const lostCommit = { repository: "acme/skills", commit: "1".repeat(40) };
  fixture.define("sources/task-skills", [{ folder: "lost", ...lostCommit, path: "SKILL.md" }]);
  renameSync(join(fixture.mirror, "acme/app"), join(fixture.root, "away"));

  const run = fixture.build();
  assert.equal(run.status, 1);
  assert.match(run.stderr, new RegExp(`^  acme/app@${project.commit}: .+\n  acme/skills@1{40}: .+`, "m"));
  const partial = fixture.built();
  assert.equal(partial["library-40/web/SKILL.md"], "The web skill.");
  assert.deepEqual([partial["cases.jsonl"], partial["tasks.jsonl"]], ["", ""]);

  fixture.define("sources/task-skills", []);
  renameSync(join(fixture.root, "away"), join(fixture.mirror, "acme/app"));
  rmSync(join(fixture.mirror, "acme/skills"), { recursive: true });
  fixture.write(`out/.fetch-benchmark/acme/app@${project.commit}/shallow.lock`, "");
  fixture.write("out/library-40/stale/SKILL.md", "");
  buildWhole(fixture);
  assert.deepEqual(fixture.built("out/library-40"), { "web/SKILL.md": "The web skill." });
  assert.equal(fixture.built()["cases.jsonl"], '{"id":"app","maintainerPicks":[],"project":"projects/app"}\n');
});

test("downloads only what it needs, and builds the same from a server that sends everything", (context) => {
  const fixture = new Fixture(context);
  fixture.commit("acme/app", { "README.md": "Older." });
  const { project } = defineProject(fixture, { "README.md": "An app.", "main.js": "code" });
  const downloaded = (folder: string) =>
    fixture
      .git(join(fixture.root, folder, `.fetch-benchmark/acme/app@${project.commit}`), [
        "cat-file",
        "--batch-all-objects",
        "--batch-check=%(objecttype)",
      ])
      .split("\n")
      .sort();

  const checksum = /[0-9a-f]{64}/.exec(buildWhole(fixture).stdout)?.[0];
  assert.deepEqual(downloaded("out"), ["blob", "commit", "tree"]);
  fixture.write("definition/checksum", `${checksum}\n`);
  buildWhole(fixture, "second", pathToFileURL(fixture.mirror).href);
  assert.deepEqual(downloaded("second"), ["blob", "blob", "commit", "tree"]);
  assert.deepEqual(fixture.built("second"), fixture.built());

  fixture.define("labels/tasks", []);
  const changed = fixture.build();
  assert.equal(changed.status, 1);
  assert.match(changed.stderr, /checksum is [0-9a-f]{64}, which is not the one in definition\/checksum/);
});

test("runs no hook or filter, and follows a link only within the commit", (context) => {
  const fixture = new Fixture(context);
  const marker = join(fixture.root, "ran");
  fixture.write("hooks/reference-transaction", `#!/bin/sh\ntouch '${marker}'\n`, 0o755);
  fixture.write("private", "Private.");
  defineProject(fixture, {
    ".gitattributes": "* filter=mark\n",
    "AGENTS.md": "Notes.",
    "CLAUDE.md": { link: "./AGENTS.md" },
    "README.md": { link: join(fixture.root, "private") },
    "package.json": { link: "../../../private" },
  });
  fixture.write(
    ".gitconfig",
    `[core]\nhooksPath = ${fixture.root}/hooks\n[filter "mark"]\nsmudge = touch '${marker}'\n`,
  );
  buildWhole(fixture);
  assert.deepEqual(fixture.built("out/projects/app"), {
    ".gitattributes": "",
    "AGENTS.md": "Notes.",
    "CLAUDE.md": "Notes.",
    "README.md": "",
    "package.json": "",
  });
  assert.equal(existsSync(marker), false);
});

for (const path of ["../../../escaped", ".Git/config", "..\\escaped"]) {
  test(`refuses a project with the path ${path}`, (context) => {
    const fixture = new Fixture(context);
    defineProject(fixture, { "README.md": "An app.", [path]: "text" });
    const run = fixture.build();
    assert.equal(run.status, 1);
    assert.match(run.stderr, /acme\/app@\w+: the path .* is not safe to write/);
    assert.deepEqual(fixture.built("out/projects"), {});
    assert.deepEqual(readdirSync(fixture.root).sort(), ["definition", "mirror", "out"]);
  });
}

test("says what is wrong with the folder, the mirror or a pin", (context) => {
  const fixture = new Fixture(context);
  const refusal = (folder?: string, mirror?: string) => {
    const run = fixture.build(folder, mirror);
    assert.equal(run.status, 1);
    return run.stderr;
  };
  fixture.write("mine/projects/work.txt", "Mine.");
  assert.match(refusal("mine"), /mine has other files in it/);
  assert.deepEqual(fixture.built("mine"), { "projects/work.txt": "Mine." });
  assert.match(refusal("out", "nowhere"), /mirror nowhere is neither a folder nor a URL/);
  fixture.define("sources/projects", [{ id: "app", repository: "acme/app", commit: "main" }]);
  assert.match(refusal(), /projects\.jsonl:1: "main" is not a whole commit id/);
});

test("the public definition has a licence for every source, and a source for every case", () => {
  const { sources, labels } = readDefinition(join(import.meta.dirname, "../../evals/public"));
  const ids = (rows: { id: string }[]) => rows.map(({ id }) => id).sort();
  assert.equal(sources.library.length, 1200);
  for (const row of Object.values(sources).flat()) assert.ok("licence" in row && row.licence, row.repository);
  assert.deepEqual(ids(labels.cases), ids(sources.projects));
  assert.deepEqual(ids(labels.picks), ids(sources.pickingProjects));
  assert.deepEqual(ids(labels.queries), ids(sources.queries));
  for (const { project } of labels.tasks) assert.ok(ids(sources.projects).includes(project), project);
});
