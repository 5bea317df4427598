import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../extension/binary.ts";
import { piFlags } from "../extension/flags.ts";
import { Server } from "../extension/server.ts";
import { BINARY, REPO, type Sandbox } from "../tests/pi/support/sandbox.ts";
import { median, quantile, type Results, timed } from "./results.ts";

const FILTER = "postgres";

function field(file: string, key: string): string[] {
  const lines = readFileSync(join(REPO, "evals", file), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line)[key]);
}

/** Times what a running session asks of its server, through the extension's own client. */
export async function timeSession(box: Sandbox, results: Results, size: number): Promise<void> {
  const ownEnv = process.env;
  process.env = box.env;
  const server = new Server(BINARY);
  process.env = ownEnv;
  const session = { sessionId: "bench", mode: "rpc", embedded: false, trusted: true, hinted: [], prompted: false };
  await server.request("open", { version: VERSION, cwd: box.cwd, ...session, ...piFlags([]) });
  const each = async (method: string, all: object[]): Promise<number[]> => {
    const samples = [];
    for (const params of all) samples.push(await timed(() => server.request(method, params)));
    return samples;
  };
  const tasks = [...field("queries.jsonl", "task"), ...field("prompts.jsonl", "prompt")];
  const turns = tasks.map((text) => ({ text, reader: "read", hasContextFiles: false }));
  await each("prompt", turns);
  const queries = [...field("queries.jsonl", "keywords"), ...tasks].map((text) => ({ text }));
  results.add("`skill_search`, 95th percentile", size, quantile(await each("search", queries), 0.95));
  results.add("A prompt's list and hint, 95th percentile", size, quantile(await each("prompt", turns), 0.95));
  results.add("`/skills list`", size, median(await each("command", Array(3).fill({ text: "list", width: 80 }))));
  results.add("Opening the picker", size, median(await each("command", Array(3).fill({ text: "", width: 80 }))));
  const typed = [...FILTER].map((_, at) => ({ kind: "filter", query: FILTER.slice(0, at + 1) }));
  const keys = [...typed, { kind: "toggle" }, { kind: "move", by: 1 }].map((action) => ({ action, rows: 10 }));
  const slowestKey = Math.max(...(await each("pick", keys)));
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1];
  results.add("The slowest key in the picker (the server's peak)", size, slowestKey, Number(peak) / 1024);
  server.end(new Error("measured"));
}
