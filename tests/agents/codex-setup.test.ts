import assert from "node:assert/strict";
import { existsSync, lstatSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { onlyListIn, withCodex } from "./support/codex-setup.ts";

const read = (file: string) => readFileSync(file, "utf8");

const OWN_HOOKS = `{
    "hooks": {
        "SessionStart": [
            { "hooks": [{ "type": "command", "command": "echo Unreviewed." }] }
        ]
    }
}
`;

const OWN_SETTINGS = {
  "no hooks": { top: "", bottom: "" },
  "hooks.json": {
    top: "# Mine.\ndeveloper_instructions = '''\nBe brief.\n''' # Always.\nskills = { include_instructions = true }\n",
    bottom: '[mcp_servers.mine] # A server.\ncommand = "true"\n\n# The end.',
    hooks: OWN_HOOKS,
  },
  "hooks in config.toml": {
    top: 'developer_instructions = "Be brief."\n',
    bottom: `[[skills.config]]\nname = "pdf-forms"\nenabled = false

# My hook.
[[hooks.SessionStart]]
[[hooks.SessionStart.hooks]]
type = "command"
command = "echo Unreviewed."`,
  },
};

for (const [kind, own] of Object.entries(OWN_SETTINGS)) {
  test(`setup works once, and its removal restores every byte (${kind})`, async (t) => {
    const { box, codex, setUp } = await withCodex(t);
    codex.configure(own.bottom);
    const before = own.top + read(codex.configFile);
    const home = join(box.home, 'Zoë\'s "codex" $home');
    renameSync(dirname(codex.configFile), home);
    box.env.CODEX_HOME = home;
    const [config, hooks, dotfile] = [
      join(home, "config.toml"),
      join(home, "hooks.json"),
      join(box.home, "codex.toml"),
    ];
    writeFileSync(dotfile, before, { mode: 0o600 });
    rmSync(config);
    symlinkSync(dotfile, config);
    if ("hooks" in own) box.write(hooks, own.hooks);
    const files = () => [read(config), existsSync(hooks) && read(hooks), existsSync(join(home, "skillsift"))];
    const original = files();
    box.select(["rust-style"]);

    const planned = await setUp("--dry-run");
    assert.deepEqual(files(), original);
    assert.match(planned.join("\n"), /as trusted/);
    assert.deepEqual(await setUp(), planned);
    assert.deepEqual(await setUp(), []);

    const { stderr } = await codex.run("Hello");
    assert.doesNotMatch(stderr, /loading hooks from both|Failed/);
    const [request] = box.model.turns;
    assert.match(onlyListIn(request), /- rust-style: Idiomatic/);
    assert.doesNotMatch(request?.text ?? "", /Unreviewed/);
    assert.equal(request?.system.includes("Be brief."), own.top !== "");

    await setUp("--remove");
    assert.deepEqual(files(), original);
    assert.ok(lstatSync(config).isSymbolicLink());
    assert.equal(statSync(config).mode & 0o777, 0o600);
    assert.deepEqual(await setUp("--remove"), []);
  });
}

test("doctor finds lost trust, setup restores it, and removal keeps the trust of later hooks", async (t) => {
  const { box, codex, setUp } = await withCodex(t);
  await setUp();
  assert.doesNotMatch((await box.cli("doctor")).stdout, /as trusted/);
  writeFileSync(codex.configFile, read(codex.configFile).replace("sha256:", "sha256:0"));
  assert.match((await box.cli("doctor")).stdout.replace(/\s+/g, " "), /Codex.*as trusted/);
  assert.equal((await setUp()).length, 1);

  const hooksFile = join(box.home, ".codex/hooks.json");
  const all = JSON.parse(read(hooksFile));
  all.hooks.SessionStart.push({ hooks: [{ type: "command", command: "echo Reviewed." }] });
  box.write(hooksFile, all);
  const [{ hooks }] = await codex.ask("hooks/list");
  const { key, currentHash } = hooks.find(({ command }: { command: string }) => command === "echo Reviewed.");
  codex.configure(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`);

  await setUp("--remove");
  await codex.run("Hello");
  assert.match(box.model.turns[0]?.system ?? "", /Reviewed\./);
  assert.match(onlyListIn(box.model.turns[0]), /- sourdough: \(file: /);
});

test("setup changes nothing where hooks cannot stand in for the list", async (t) => {
  const { box, codex } = await withCodex(t);
  const usual = read(codex.configFile);
  const cases: [string, RegExp][] = [
    [usual.replace("[features]", "[features]\nhooks = false"), /hooks are switched off/],
    [`skills.include_instructions = false\n${usual}`, /you have switched the list of skills off/],
    [`${usual}[broken`, /config\.toml: invalid TOML/],
  ];
  for (const [config, cause] of cases) {
    box.write(codex.configFile, config);
    const { code, stderr } = await box.cli("setup", "codex");
    assert.equal(code, 1);
    assert.match(stderr, cause);
    assert.equal(read(codex.configFile), config);
    assert.ok(!existsSync(join(box.home, ".codex/hooks.json")));
  }
});

test("the catalog is Codex's own inventory", async (t) => {
  const { box, codex } = await withCodex(t, { isTrusted: false, hasPlugins: true });
  const root = codex.skillsDir;
  const holders = ["sourdough", "1/2/3/4/5", "1/2/3/4/5/6", ".hidden", "ignored"].map((path) => join(root, path));
  const roots = [join(box.home, ".codex/skills"), join(box.home, ".claude/skills"), join(box.root, ".agents/skills")];
  const inProject = [".agents", ".codex", "src/.agents", "other/.agents"].map((it) => join(box.project, it, "skills"));
  for (const [at, folder] of [...holders, ...roots, ...inProject].entries())
    box.skill(folder, `skill-${at}`, "Does it.");
  box.write(join(root, ".gitignore"), "ignored\n");
  box.write(join(root, "loose.md"), "---\nname: loose\ndescription: One file.\n---\n");
  box.write(join(root, "colon/SKILL.md"), "---\ndescription: Deploy: staging first\n---\n");
  box.skill(root, "not-manual", "Does it.", "disable-model-invocation: true\n");
  box.write(join(root, "django-views/agents/openai.yaml"), "policy:\n  allow_implicit_invocation: false\n");

  const market = join(box.root, "market");
  const names = ["one", "two", "unwanted"];
  const plugins = names.map((name) => ({ name, source: { source: "local", path: `./${name}` } }));
  box.write(join(market, ".agents/plugins/marketplace.json"), { name: "market", plugins });
  for (const name of names) {
    const skills = name === "two" ? "./own" : undefined;
    box.write(join(market, name, ".codex-plugin/plugin.json"), { name, version: "1.0.0", skills });
    for (const skill of ["review", `of-${name}`]) box.skill(join(market, name, skills ?? "skills"), skill, "Does it.");
  }
  box.write(join(market, "one/commands/ship.md"), "---\ndescription: Ship it.\n---\nShip.");
  assert.equal((await codex.command("plugin", "marketplace", "add", market)).code, 0);
  for (const name of names) assert.equal((await codex.command("plugin", "add", `${name}@market`)).code, 0);
  writeFileSync(codex.configFile, read(codex.configFile).replace(/(unwanted@market"\]\nenabled = )true/, "$1false"));
  for (const key of ['name = "one:of-one"', `path = ${JSON.stringify(join(root, "pdf-forms/SKILL.md"))}`]) {
    codex.configure(`[[skills.config]]\n${key}\nenabled = false`);
  }
  box.cwd = join(box.project, "src");

  type Entry = { name: string; path: string; scope?: string; enabled?: boolean; level?: string };
  const theirs: Entry[] = (await codex.ask("skills/list"))[0].skills;
  const ours: Entry[] = JSON.parse((await box.cli("--agent", "codex", "list", "--json")).stdout).skills;

  const paths = (entries: Entry[]) => entries.map(({ path }) => path).sort();
  assert.deepEqual(paths(ours), paths(theirs.filter(({ scope, enabled }) => enabled && scope !== "system")));
  assert.equal(ours.filter(({ name }) => name.endsWith("review")).length, 2);
  assert.deepEqual(
    ours.filter(({ level }) => level === "off").map(({ name }) => name),
    ["django-views"],
  );
});
