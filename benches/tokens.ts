import { countTokens as count } from "gpt-tokenizer/encoding/o200k_base";
import { DRIVERS } from "../tests/agents/support/every-agent.ts";
import type { ModelRequest } from "../tests/agents/support/model.ts";
import { Results } from "./results.ts";
import { type Inputs, User } from "./user.ts";

const SIZES = [40, 200, 400, 800, 1_200];
/** A description counts as sent if this much of its start is. */
const DESCRIPTION_CHARS = 60;

/** One agent's tokens for each size of library. */
export interface Series {
  agent: string;
  points: Point[];
}

export interface Point {
  size: number;
  alone: number;
  withSkillsift: number;
  chosen: number;
  /** How many of the chosen skills' descriptions the request holds, alone and with skillsift. */
  described: [number, number];
}

/** Counts what a library adds to each agent's first request, beyond the request with no library and no skillsift. */
export async function countTokens(inputs: Inputs): Promise<Series[]> {
  const series: Series[] = [];
  for (const [agent, Driver] of Object.entries(DRIVERS)) {
    const nobody = await User.create(Driver, inputs, 0);
    const base = tokens((await nobody.start()).request);
    await nobody.box.dispose();
    const points: Point[] = [];
    for (const size of SIZES) {
      const user = await User.create(Driver, inputs, size);
      const before = (await user.start()).request;
      const chosen = await user.setUp();
      const after = (await user.start()).request;
      await user.box.dispose();
      const described = ({ text }: ModelRequest): number => {
        const sent = letters(text);
        return chosen.filter(({ description }) => sent.includes(letters(description).slice(0, DESCRIPTION_CHARS)))
          .length;
      };
      const [alone, withSkillsift] = [tokens(before) - base, tokens(after) - base];
      points.push({
        size,
        alone,
        withSkillsift,
        chosen: chosen.length,
        described: [described(before), described(after)],
      });
    }
    series.push({ agent, points });
  }
  return series;
}

export function tokenTable(series: Series[]): string {
  const results = new Results();
  for (const { agent, points } of series) {
    for (const { size, alone, withSkillsift, chosen, described } of points) {
      results.note(`${agent} alone`, size, `${alone.toLocaleString("en")} (${described[0]} of ${chosen})`);
      results.note(
        `${agent} with skillsift`,
        size,
        `${withSkillsift.toLocaleString("en")} (${described[1]} of ${chosen})`,
      );
    }
  }
  return results.toMarkdown(SIZES);
}

function tokens({ text, body }: ModelRequest): number {
  return count(`${text}\n${JSON.stringify(body.tools)}`, { disallowedSpecial: new Set() });
}

/** Agents escape and wrap text in their own ways, so only letters and digits are compared. */
function letters(text: string): string {
  return text.replace(/&\w+;|[^\p{L}\p{N}]/gu, "");
}
