// Sessions that a program makes through Pi's SDK, in a process of its own or as a subagent inside Pi.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, type TestContext, test } from "node:test";
import { choosing, listed, named } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { type Finished, REPO, Sandbox, until } from "./support/sandbox.ts";

const BIND = "await session.bindExtensions({});";
const WITHOUT_RUST =
  'skillsOverride: (all) => ({ ...all, skills: all.skills.filter(({ name }) => name !== "rust-style") })';

/** The source of one whole session, whose loader has these options. */
function program(options: string, bind = BIND): string {
  return `const sdk = await import("@earendil-works/pi-coding-agent");
    const resourceLoader = new sdk.DefaultResourceLoader({
      cwd: process.cwd(), agentDir: sdk.getAgentDir(), additionalExtensionPaths: [${JSON.stringify(REPO)}], ${options}
    });
    await resourceLoader.reload();
    const { session } = await sdk.createAgentSession({ resourceLoader, sessionManager: sdk.SessionManager.inMemory() });
    ${bind}
    await session.prompt("hello");
    session.dispose();`;
}

function addSubagent(box: Sandbox, source: string): void {
  const body = `pi.registerCommand("delegate", { handler: async () => { ${source} } })`;
  box.extensions.push(box.write(join(box.root, "subagent.ts"), `export default (pi) => { ${body} };`));
}

const hosts: Record<string, (box: Sandbox, source: string) => Promise<Finished>> = {
  "a program of its own": (box: Sandbox, source) => {
    const script = box.write(join(box.root, "program/main.mjs"), source);
    symlinkSync(join(REPO, "node_modules"), join(box.root, "program/node_modules"));
    return box.run([process.execPath, script]);
  },
  "a subagent inside Pi": (box: Sandbox, source) => {
    addSubagent(box, source);
    return box.pi("-p", "/delegate");
  },
};

async function withLibrary(t: TestContext): Promise<Sandbox> {
  const box = await Sandbox.create(t);
  box.library();
  box.write(join(box.project, "AGENTS.md"), "We deploy with Terraform.");
  box.model.onSelection = () => choosing("rust-style");
  return box;
}

for (const [name, host] of Object.entries(hosts)) {
  describe(name, () => {
    const run = async (box: Sandbox, source: string): Promise<void> => {
      const { code, stderr } = await host(box, source);
      assert.deepEqual([code, stderr], [0, ""]);
    };

    for (const bind of [BIND, ""]) {
      test(`is served ${bind ? "after" : "without"} bindExtensions`, async (t) => {
        const box = await withLibrary(t);
        await run(box, program("", bind));
        assert.deepEqual(box.model.turns.map(listed), [["rust-style"]]);
        assert.deepEqual(named(box.model.turn(0)), ["django-views", "pdf-forms", "sourdough"]);
        assert.equal(box.selection().selectionMethod, "llm");
        assert.match(JSON.stringify(box.model.selection(0).body), /terraform/i);
      });
    }

    test("keeps noContextFiles", async (t) => {
      const box = await withLibrary(t);
      await run(box, program("noContextFiles: true"));
      assert.deepEqual(box.model.turns.map(listed), [["rust-style"]]);
      assert.doesNotMatch(JSON.stringify([box.model.selections, box.model.turns]), /terraform/i);
    });

    for (const [option, expected] of [
      ["noSkills: true", []],
      [WITHOUT_RUST, ["django-views", "sourdough"]],
    ] as const) {
      test(`keeps ${option.split(":")[0]}, and saves nothing from it`, async (t) => {
        const box = await withLibrary(t);
        box.settings({ always: ["pdf-forms", "rust-style"] });
        await run(box, program(option));
        assert.deepEqual(box.model.turns.map(listed), [expected]);
        assert.doesNotMatch(JSON.stringify(box.model.turns), /pdf-forms|rust-style|skill_search/);
        assert.deepEqual([box.model.selections.length, box.selection()], [0, undefined]);
      });
    }
  });
}

test("subagents leave no server behind, and the main session keeps its own list", async (t) => {
  const box = await withLibrary(t);
  box.select(["rust-style"]);
  addSubagent(box, `{ ${program("")} } { ${program("", "")} } { ${program("noSkills: true")} }`);
  const pi = new RpcSession(box);
  await pi.prompt("before");
  const server = pi.serverPid();
  await pi.request({ type: "prompt", message: "/delegate" });
  await until(() => pi.serverPid() === server && server);
  await pi.prompt("after");
  assert.deepEqual(box.model.turns.map(listed), [["rust-style"], ["rust-style"], ["rust-style"], [], ["rust-style"]]);
});
