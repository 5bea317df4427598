// Makes a search dataset from the prompts that a repository tests its own skills with.
import { posix } from "node:path";
import { checkedPath, type Files, toJsonLines } from "./files.ts";
import type { Snapshot } from "./snapshot.ts";

/** An entry of `evals.json`. Authors differ in what they call its text. */
interface AuthorTest {
  prompt?: string;
  question?: string;
  task?: string;
  /** The folder's own skill where it is absent, and no skill where it is null. */
  expected_skill?: string | null;
  should_trigger?: boolean;
  expected_output?: string;
}

/** `root` holds `NAME/SKILL.md` for each skill, and `NAME/evals/evals.json` for those that have tests. */
export async function authorDataset(snapshot: Snapshot, root: string): Promise<Files> {
  const skillFile = (name: string) => `${root}/${name}/SKILL.md`;
  const testFile = (name: string) => `${root}/${name}/evals/evals.json`;
  const names = [...snapshot.entries.keys()].flatMap((path) => {
    const name = posix.basename(posix.dirname(path));
    return path === skillFile(name) ? [checkedPath(name)] : [];
  });
  if (names.length === 0) throw new Error(`the commit has no skills in ${root}`);
  const tested = names.filter((name) => snapshot.entries.has(testFile(name)));
  const contents = await snapshot.read([...names.map(skillFile), ...tested.map(testFile)]);

  const queries = tested.flatMap((name) =>
    testsIn(String(contents.get(testFile(name)))).flatMap((test, index) => {
      const task = test.prompt ?? test.question ?? test.task;
      const skill = test.expected_skill === undefined ? name : test.expected_skill;
      if (!task || !skill || !shouldTrigger(test) || !names.includes(skill)) return [];
      // A prompt that spells the skill's name is no test of search.
      return spells(task, skill) ? [] : [{ id: `${name}-${index + 1}`, task, skills: [skill] }];
    }),
  );
  const files: Files = new Map([["queries.jsonl", toJsonLines(queries)]]);
  for (const name of names) files.set(`library/${name}/SKILL.md`, contents.get(skillFile(name)) ?? "");
  return files;
}

function testsIn(text: string): AuthorTest[] {
  const file = JSON.parse(text);
  return Array.isArray(file) ? file : (file.evals ?? file.cases ?? [file]);
}

/** Some authors say only in the expected answer that a prompt belongs to another skill. */
function shouldTrigger(test: AuthorTest): boolean {
  return test.should_trigger !== false && !/should (defer|redirect) to\b/i.test(test.expected_output ?? "");
}

function spells(text: string, name: string): boolean {
  return new RegExp(`\\b${name.replace(/\W/g, "\\$&")}\\b`, "i").test(text);
}
