import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { choosing, listed } from "../pi/support/model.ts";
import { RpcSession } from "../pi/support/rpc.ts";
import { Sandbox } from "../pi/support/sandbox.ts";
import type { Host } from "./host.ts";

const CHOSEN = ["pdf-forms", "rust-style"];
const PIS_OWN = ["django-views", "rust-style", "sourdough"];

const shell = (command: string) => execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();

/** Someone with skills, Pi, npm and git, but neither skillsift nor Rust. */
export async function newUser(test: TestContext | undefined, host: Host): Promise<Sandbox> {
  const box = await Sandbox.create(test);
  box.library();
  box.extensions = [];
  box.model.onSelection = () => choosing(...CHOSEN);
  const tools = join(box.root, "tools");
  mkdirSync(tools);
  symlinkSync(process.execPath, join(tools, "node"));
  for (const tool of ["npm", "git", "sh"]) symlinkSync(shell(`command -v ${tool}`), join(tools, tool));
  Object.assign(box.env, { PATH: tools, SKILLSIFT_BIN: undefined });
  box.write(join(box.home, ".npmrc"), `registry=${host.url}\naudit=false\nupdate-notifier=false\n`);
  return box;
}

/** The toolchain itself, since the folder of rustup's proxies may hold an installed skillsift. */
export function giveRust(box: Sandbox): void {
  box.env.PATH = [box.env.PATH, join(shell("rustc --print sysroot"), "bin"), "/usr/bin", "/bin"].join(delimiter);
  box.env.CARGO_HOME = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  box.env.CARGO_NET_OFFLINE = "true";
}

/** Gives all that the command printed. */
export async function succeeds(box: Sandbox, command: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.run(command);
  assert.equal(code, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  return stdout + stderr;
}

export function pi(box: Sandbox, ...args: string[]): Promise<string> {
  return succeeds(box, box.piCommand(...args));
}

export async function assertMainJob(box: Sandbox): Promise<void> {
  assert.equal(box.selection(), undefined);
  await assertListsSelection(box);
  const { selectionMethod, skills } = box.selection();
  assert.deepEqual([selectionMethod, skills.map(({ name }: any) => name)], ["llm", CHOSEN]);
  await assertListsSelection(box);
}

/** One more run is quiet and lists the selection, and the model has still chosen only once. */
export async function assertListsSelection(box: Sandbox): Promise<void> {
  assert.equal(await pi(box, "-p", "hello"), "Done.\n");
  assert.deepEqual(listed(box.model.turns.at(-1)), CHOSEN);
  assert.equal(box.model.selections.length, 1);
}

export async function assertStandsAside(box: Sandbox, message: RegExp): Promise<void> {
  assert.match(await pi(box, "-p", "hello"), message);
  assert.deepEqual(listed(box.model.turns.at(-1)), PIS_OWN);
  assert.equal(box.model.selections.length, 0);
  assert.equal(box.selection(), undefined);
}

/** Pi's prompt, tools and slash commands. */
export async function surface(box: Sandbox): Promise<{ system?: string; tools: object[]; commands: string[] }> {
  const session = new RpcSession(box);
  await session.prompt("hello");
  const { commands } = (await session.request({ type: "get_commands" })).data;
  await session.close();
  const turn = box.model.turns.at(-1);
  return { system: turn?.system, tools: turn?.body.tools, commands: commands.map(({ name }: any) => name).sort() };
}
