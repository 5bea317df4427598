// What the keys of the three pickers change, and for whom.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type TestContext, test } from "node:test";
import { listed } from "./support/model.ts";
import { RpcSession } from "./support/rpc.ts";
import { BINARY, type Sandbox, withSelection } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

async function withSearchSkills(t: TestContext): Promise<Sandbox> {
  const box = await withSelection(t);
  box.skill("web-design", "Design web pages.");
  box.skill("brave-search", "Search with Brave.");
  return box;
}

async function openPicker(box: Sandbox): Promise<Terminal> {
  const pi = new Terminal(box, box.piCommand());
  await pi.shows(/1 of 6 listed/);
  await pi.submit("/skills");
  await pi.shows(/type to filter/);
  return pi;
}

for (const [keys, added] of [
  ["w e b Space BSpace C-u b r a v e Enter", []],
  ["w e b Space BSpace C-u b r a v e Space Enter", ["brave-search"]],
  ["w e b Space C-u b r a v e Space Enter", ["brave-search", "web-design"]],
] as const) {
  test(`the keys \`${keys}\` add ${added.join(" and ") || "nothing"}`, async (t) => {
    const box = await withSearchSkills(t);
    const pi = await openPicker(box);
    pi.press(...keys.split(" "));
    await pi.shows(/Saved|othing changed/);
    assert.deepEqual([box.selection().added, box.selection().removed], [added, []]);
  });
}

/** Each lists sourdough and hides rust-style, for this person alone. */
const privateEdits: Record<string, (box: Sandbox) => Promise<unknown>> = {
  "the TUI's picker": async (box) => {
    const pi = await openPicker(box);
    pi.press("C-o", ..."sour", "C-o");
    await pi.shows(/2 unsaved changes[\s\S]*\[x\] sourdough .*for you alone/);
    pi.press("Enter");
    return pi.shows(/Saved/);
  },
  "RPC dialogs": async (box) => {
    const pi = new RpcSession(box);
    const steps = ["For you alone", "rust-style", "For you alone", "sourdough", "Save"];
    pi.onDialog = ({ options }) => {
      const step = steps.shift();
      return options.find((option: string) => step && option.includes(step));
    };
    assert.match(await pi.skills("edit"), /Saved/);
  },
  "`skillsift edit`": async (box) => {
    const cli = new Terminal(box, ["sh", "-c", '"$0" edit; echo "exit $?"; cat', BINARY]);
    await cli.shows(/Search skills/);
    cli.press("Enter");
    await cli.shows(/\[x\] rust-style/);
    cli.press("Enter");
    await cli.shows(/for you alone/);
    cli.press("Up", "Up", "Enter");
    const rows: string[] = (await cli.shows(/Listed for you alone[\s\S]*sourdough/)).match(/\[.\] \S+/g) ?? [];
    cli.press("Space", ...Array(rows.indexOf("[ ] sourdough")).fill("Down"), "Space", "Enter");
    await cli.shows(/2 unsaved changes/);
    cli.press("Enter");
    return cli.shows(/exit 0/);
  },
};

for (const [picker, edit] of Object.entries(privateEdits)) {
  test(`a private edit in ${picker} counts, and leaves the team's file alone`, async (t) => {
    const box = await withSearchSkills(t);
    const before = readFileSync(box.selectionFile, "utf8");
    await edit(box);
    await box.pi("-p", "hello");
    assert.deepEqual(listed(box.model.turn(0)), ["sourdough"]);
    assert.equal(readFileSync(box.selectionFile, "utf8"), before);
  });
}
