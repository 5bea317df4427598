import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { RpcSession } from "./support/rpc.ts";
import { Sandbox } from "./support/sandbox.ts";

/** Holds the CLI's catalog against plain Pi's: names, descriptions, paths, scopes and order. Gives the names. */
async function sameAsPi(box: Sandbox) {
  box.extensions = [];
  const session = new RpcSession(box);
  const { data } = await session.request({ type: "get_commands" });
  const loaded = data.commands.filter(({ source }: any) => source === "skill");
  const expected = loaded.map(({ name, description, sourceInfo }: any) => [
    name.slice(6),
    description,
    sourceInfo.path,
    sourceInfo.scope,
  ]);
  const { skills } = JSON.parse((await box.cli("list", "--json")).stdout);
  assert.deepEqual(
    skills.map(({ name, description, path, scope }: any) => [name, description, path, scope]),
    expected,
  );
  await session.close();
  return skills.map(({ name }: any) => name);
}

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

test("roots, ancestors and name collisions, trusted or not", async (t) => {
  const box = await Sandbox.create(t);
  box.cwd = join(box.project, "src");
  const roots = [
    ...["set", "skills"].map((folder) => join(box.cwd, ".pi", folder)),
    ...[box.cwd, box.project].map((folder) => join(folder, ".agents/skills")),
    ...["set", ".pi/agent/skills", ".agents/skills", "package/skills"].map((folder) => join(box.home, folder)),
  ];
  for (const [at, root] of roots.entries()) {
    for (const name of [`pair-${at}`, `pair-${at + 1}`]) box.skill(name, `From root ${at}.`, root);
  }
  box.skill("above-the-repository", undefined, join(box.root, ".agents/skills"));
  box.skill("not-in-cwd", undefined, join(box.project, ".pi/skills"));
  box.write(join(box.cwd, ".pi/settings.json"), { skills: ["set"] });
  box.piSettings({ skills: ["~/set"], packages: ["../../package"] });
  assert.equal((await sameAsPi(box)).length, 5);
  box.trust(true);
  assert.equal((await sameAsPi(box)).length, 9);
});

test("walking: loose files, nesting, ignore files and links", async (t) => {
  const box = await Sandbox.create(t);
  const [pi, agents] = [join(box.agentDir, "skills"), join(box.home, ".agents/skills")];
  for (const [label, root] of [
    ["pi", pi],
    ["agents", agents],
  ] as const) {
    for (const folder of ["", "deep", "deep/er", ".hidden", "node_modules", "Drafts", "deep/drafts-2", "B", "a"]) {
      const name = `${label}-${folder.replace(/\W/g, "")}`;
      box.skill(`${name}-skill`, undefined, join(root, folder));
      box.write(join(root, folder, "loose.md"), `---\nname: ${name}-loose\ndescription: Loose.\n---\n`);
    }
    box.skill(`${label}-inner`, undefined, join(root, `${label}--skill`));
    box.write(join(root, "README.md"), "# Skills\n");
    box.write(join(root, "lower/skill.md"), "no frontmatter");
    box.write(join(root, ".gitignore"), "# notes\r\n/drafts\r\n*-deeper-skill\r\n");
    box.write(join(root, "deep/.ignore"), "drafts-*\nloose.md\n");
  }
  box.write(join(pi, "deep/er/.fdignore"), "!pi-deeper-skill\n");
  box.skill("linked", undefined, join(box.root, "store"));
  link(join(box.root, "store/linked"), join(pi, "z-link"));
  link(join(box.root, "store/linked/SKILL.md"), join(agents, "file-link/SKILL.md"));
  link(join(agents, "deep"), join(pi, "into-agents"));
  link(join(box.root, "nowhere"), join(pi, "broken"));
  const names = await sameAsPi(box);
  assert.ok(names.includes("pi-deeper-skill") && names.includes("linked") && !names.includes("pi-Drafts-skill"));
});

test("frontmatter as YAML defines it", async (t) => {
  const box = await Sandbox.create(t);
  const files = {
    folded: "description: >\n  One\n  two.\n\n  Three.\nlicense: MIT",
    "folded-last": "description: >\n  One\n  two.",
    literal: "description: |\n  One\n  two.",
    stripped: "description: |-\n  One\n  two.",
    plain: "description: One\n  two # comment",
    quoted: "description: 'It''s \"x\": y'",
    escaped: 'description: "caf\\u00e9\n  au lait"',
    nested: "name: top\nmetadata:\n  name: other\ndescription: Nested.",
    numbered: "name: 12\ndescription: yes",
    anchored: "title: &title Shared.\ndescription: *title",
    "no-description": "name: none",
    "list-description": "description: [a, b]",
    Odd_Name: "name: Odd Name\ndescription: Loads unchanged.",
  };
  for (const [folder, yaml] of Object.entries(files)) {
    const text = `---\n${yaml}\n---\nBody\n`;
    box.write(join(box.agentDir, "skills", folder, "SKILL.md"), text);
    box.write(join(box.agentDir, "skills", `${folder}-windows`, "SKILL.md"), `\ufeff${text.replaceAll("\n", "\r\n")}`);
  }
  assert.equal((await sameAsPi(box)).length, 20);
});

test("settings patterns", async (t) => {
  const box = await Sandbox.create(t);
  const roots = { more: "more", own: ".pi/agent/skills", shared: ".agents/skills", globbed: "globbed" };
  for (const [label, root] of Object.entries(roots)) {
    for (const kind of ["keep", "old", "old-but-good", "gone"])
      box.skill(`${label}-${kind}`, undefined, join(box.home, root));
  }
  box.skill("single", undefined, box.root);
  box.skill("project-old", undefined, join(box.project, ".pi/skills"));
  box.skill("project-gone", undefined, join(box.project, ".agents/skills"));
  box.trust(true);
  box.write(join(box.project, ".pi/settings.json"), { skills: ["!*-keep", "-skills/project-gone"] });
  const patterns = ["!*-old*", "+skills/own-old-but-good", "+~/more/more-old-but-good/SKILL.md", "+shared-old"];
  const paths = ["~/more", join(box.root, "single/SKILL.md"), "missing"];
  box.piSettings({ skills: [...paths, ...patterns, "-./skills/shared-gone", "-../../more/more-gone", "-own-gone"] });
  assert.equal((await sameAsPi(box)).length, 8);
  box.piSettings({ skills: [...paths, "~/globbed/*", "*-{keep,gone}"] });
  assert.equal((await sameAsPi(box)).length, 11);
});

test("packages: sources, manifests and filters", async (t) => {
  const box = await Sandbox.create(t);
  const pack = (label: string, folder: string, pi?: object) => {
    for (const root of ["skills", "lib/x"]) {
      for (const kind of ["a", "b"]) box.skill(`${label}-${root[0]}${kind}`, undefined, join(folder, root));
    }
    box.write(join(folder, "package.json"), { name: label, version: "1.0.0", pi });
    return folder;
  };
  pack("npm", join(box.agentDir, "npm/node_modules/@acme/kit"), { skills: ["./lib/*", "!*-lb"] });
  pack("git", join(box.agentDir, "git/example.test/acme/kit"));
  pack("shadow", join(box.project, ".pi/npm/node_modules/both"));
  pack("shadowed", join(box.agentDir, "npm/node_modules/both"));
  const optIn = pack("opt", join(box.root, "opt"));
  box.piSettings({
    packages: [
      "npm:@acme/kit@1.0.0",
      "git:example.test/acme/kit@v1",
      "npm:both",
      optIn,
      pack("tools", join(box.root, "tools"), { extensions: [] }),
      { source: pack("filtered", join(box.root, "filtered")), skills: ["!*-sa"] },
      { source: pack("off", join(box.root, "off")), skills: [] },
      { source: pack("object", join(box.root, "object"), { prompts: [] }) },
    ],
  });
  box.write(join(box.project, ".pi/settings.json"), {
    packages: ["npm:both", { source: optIn, autoload: false, skills: ["-skills/opt-sa"] }],
  });
  box.trust(true);
  assert.equal((await sameAsPi(box)).length, 9);
});
