import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY } from "../pi/support/sandbox.ts";
import { AgentSandbox } from "./support/sandbox.ts";

async function connect(box: AgentSandbox, flags: string[] = [], options: ClientOptions = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const env = box.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp", ...flags], cwd: box.cwd, env }));
  box.onDispose(() => client.close());
  const call = async (name: string, input: Record<string, unknown>, fails: boolean) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    assert.equal(isError, fails, text);
    return text;
  };
  return {
    client,
    search: (query: string) => call("skill_search", { query }, false),
    read: (name: string, file?: string) => call("skill_read", { name, file }, false),
    refusal: (name: unknown, file?: string) => call("skill_read", { name, file }, true),
  };
}

for (const mode of ["legacy", "auto"] as const) {
  test(`a client searches and reads, and its use is recorded (${mode} handshake)`, async (t) => {
    const box = await AgentSandbox.create(t);
    const root = join(box.home, ".agents/skills");
    box.library(root);
    box.write(join(root, "sourdough/references/starter.md"), "Feed it daily.");
    const { client, search, read, refusal } = await connect(box, [], { versionNegotiation: { mode } });

    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map((tool) => [tool.name, tool.inputSchema.required, tool.annotations?.readOnlyHint]),
      [
        ["skill_search", ["query"], true],
        ["skill_read", ["name"], true],
      ],
    );
    assert.match(await search("bake bread"), /skill_read\.\n- sourdough: Bake sourdough bread\./);
    assert.match(await search("zzzz ".repeat(100_000)), /No skill matches/);
    assert.match(await read("sourdough"), /^This skill is in .*sourdough\.[\s\S]*Instructions of sourdough\./);
    assert.equal(await read("sourdough", "./references/starter.md"), "Feed it daily.");
    assert.match(await refusal("sourdogh"), /close: sourdough/);
    assert.match(await refusal(7), /name: invalid type/);
    await assert.rejects(client.callTool({ name: "skill_write" }), /no tool skill_write/);

    const { skills } = JSON.parse((await box.cli("usage", "--json")).stdout);
    assert.deepEqual(
      skills.map(({ name, sessions }: { name: string; sessions: number }) => [name, sessions]),
      [["sourdough", 1]],
    );
  });
}

test("only text inside a skill's folder is read, and only so much", async (t) => {
  const box = await AgentSandbox.create(t);
  const root = join(box.home, ".pi/agent/skills");
  box.library(root);
  const folder = join(root, "sourdough");
  const outside = join(box.home, "outside/notes.txt");
  for (const file of [outside, join(folder, ".env"), join(root, "sourdough-2/notes.txt")]) box.write(file, "Private.");
  symlinkSync(outside, join(folder, "link.txt"));
  symlinkSync(join(box.home, "outside"), join(folder, "linked"));
  box.write(join(root, "loose.md"), "---\nname: loose\ndescription: One file.\n---\nAll of loose.");
  box.write(join(folder, "long.txt"), "x".repeat(1 << 20));
  box.write(join(folder, "photo.png"), "PNG\0\0");
  mkdirSync(join(folder, "scripts"));
  box.skill(join(box.home, "dotfiles"), "kept-elsewhere", "A linked skill.");
  symlinkSync(join(box.home, "dotfiles/kept-elsewhere"), join(root, "kept-elsewhere"));
  const { read, refusal } = await connect(box);

  const ways = [outside, "../pdf-forms/SKILL.md", "../sourdough-2/notes.txt", "link.txt", "linked/notes.txt", ".env"];
  for (const file of [...ways, "missing.md"]) assert.match(await refusal("sourdough", file), /no such file/, file);
  assert.match(await refusal("../../outside/notes.txt"), /No skill of that name/);
  assert.match(await read("loose"), /^---[\s\S]*All of loose\./);
  assert.match(await refusal("loose", "sourdough/SKILL.md"), /single file/);
  assert.match(await refusal("sourdough", "photo.png"), /not text/);
  assert.match(await refusal("sourdough", "scripts"), /not a regular file/);
  assert.match(await read("sourdough", "long.txt"), /^x{131072}\n\n\[The file is cut here/);
  assert.match(await read("kept-elsewhere", "SKILL.md"), /Instructions of kept-elsewhere/);
});

test("a skill that is off is not served, and edits take effect at once", async (t) => {
  const box = await AgentSandbox.create(t);
  const root = join(box.home, ".agents/skills");
  box.library(root);
  box.skill(root, "deploy", "Deploy to production.", "disable-model-invocation: true\n");
  box.select(["rust-style"]);
  box.cwd = box.home;
  const { search, read, refusal } = await connect(box, ["--project", box.project]);
  assert.match(await read("sourdough"), /Instructions/);
  assert.match(await refusal("deploy"), /No skill of that name is available\. skill_search/);

  assert.equal((await box.cli("--project", box.project, "remove", "sourdough", "--private")).code, 0);
  box.settings({ never: ["pdf-*"] });
  box.skill(root, "knitting", "Knit socks.");

  for (const name of ["sourdough", "pdf-forms"]) {
    assert.doesNotMatch(await refusal(name), new RegExp(name));
    assert.match(await refusal(name, "SKILL.md"), /No skill of that name/);
    assert.doesNotMatch(await search(name), new RegExp(name));
  }
  assert.match(await search("socks"), /- knitting/);

  box.write(join(box.home, ".pi/agent/skillsift.json"), '{"never": ["pdf-*"');
  assert.match(await refusal("pdf-forms"), /skillsift\.json.*invalid JSON/);
});

test("--agent decides whose skills are served", async (t) => {
  const box = await AgentSandbox.create(t);
  box.skill(join(box.home, ".codex/skills"), "knitting", "Knit socks.");
  const [pi, codex] = [await connect(box, ["--agent", "pi"]), await connect(box, ["--agent", "codex"])];
  assert.match(await codex.read("knitting"), /Instructions of knitting/);
  assert.match(await pi.refusal("knitting"), /No skill of that name/);
});

test("the server ends with its input, and refuses a project that is missing", async (t) => {
  const box = await AgentSandbox.create(t);
  assert.deepEqual(await box.cli("mcp"), { code: 0, stdout: "", stderr: "" });
  const { code, stderr } = await box.cli("mcp", "--project", "nowhere");
  assert.equal(code, 1);
  assert.match(stderr, /nowhere/);
});
