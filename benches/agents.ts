import { setTimeout as sleep } from "node:timers/promises";
import { VERSION } from "../extension/binary.ts";
import { DRIVERS } from "../tests/agents/support/every-agent.ts";
import { BINARY } from "../tests/pi/support/sandbox.ts";
import { median, Results, timed } from "./results.ts";
import { type Inputs, PROMPT, User } from "./user.ts";

const SIZES = [200, 1_200];

/** Times the agents other than Pi, alone and with a saved selection. The two take turns, so that drift hits them alike. */
export async function timeAgents(inputs: Inputs, runs: number): Promise<string> {
  const results = new Results();
  for (const [agent, Driver] of Object.entries(DRIVERS).filter(([agent]) => agent !== "Pi")) {
    for (const size of SIZES) {
      const [plain, user] = [await User.create(Driver, inputs, size), await User.create(Driver, inputs, size)];
      await user.setUp();
      // A file is not cached while it is so new that a second change could have the same time.
      await sleep(2_500);
      const rounds: [number, number][] = [];
      for (let round = 0; round <= runs + 1; round++) {
        rounds.push([(await plain.start()).milliseconds, (await user.start()).milliseconds]);
      }
      // The first two rounds fill the caches.
      rounds.splice(0, 2);
      const [alone, added] = [median(rounds.map(([time]) => time)), median(rounds.map(([one, other]) => other - one))];
      results.add(`${agent} alone, start to first request`, size, alone);
      results.note(
        `${agent}: added to the start`,
        size,
        `${Math.round(added)} ms (${Math.round((100 * added) / alone)}%)`,
      );
      results.add(`${agent}: added to a prompt`, size, await timePrompt(user, runs));
      await Promise.all([plain.box.dispose(), user.box.dispose()]);
    }
  }
  return results.toMarkdown(SIZES);
}

/** Times the process that the agent starts for a prompt, in a session that has its list. */
async function timePrompt({ box, agent }: User, runs: number): Promise<number> {
  const common = { version: VERSION, cwd: box.cwd, session: "timed", session_id: "timed", model: "scripted" };
  const [start, prompt] =
    agent.name === "codex"
      ? [
          { hook_event_name: "SessionStart", source: "startup" },
          { hook_event_name: "UserPromptSubmit", prompt: PROMPT },
        ]
      : [
          { event: "list", original: "" },
          { event: "prompt", text: PROMPT },
        ];
  const send = async (event: object): Promise<void> => {
    const { code, stderr } = await box.run(
      [BINARY, "serve", "--agent", agent.name],
      JSON.stringify({ ...common, ...event }),
    );
    if (code !== 0) throw new Error(stderr);
  };
  await send(start);
  const samples: number[] = [];
  while (samples.length < runs) samples.push(await timed(() => send(prompt)));
  return median(samples);
}
