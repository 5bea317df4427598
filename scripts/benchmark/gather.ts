// Takes from each pinned commit what the benchmark needs of it, and notes the commits that fail.
import { authorDataset } from "./authors.ts";
import {
  type CaseLabels,
  type Definition,
  nameOf,
  type Pin,
  type ProjectSource,
  type QuerySource,
  type SkillSource,
} from "./definition.ts";
import type { Files } from "./files.ts";
import { outlineProject } from "./project.ts";
import type { Snapshot } from "./snapshot.ts";

const DOWNLOADS_AT_ONCE = 4;

/** The maps are keyed by rows of the definition. The rows of a source that failed are absent. */
export interface Gathered {
  skills: Map<SkillSource, Buffer>;
  queries: Map<QuerySource, { keywords: string; task: string }>;
  /** Projects and authors' datasets. */
  folders: Map<Pin, Files>;
  failures: string[];
}

export async function gather(
  definition: Definition,
  open: (pin: Pin) => Promise<Snapshot>,
  report: (progress: string) => void,
): Promise<Gathered> {
  const rows: Pin[] = Object.values(definition.sources).flat();
  const waiting = [...new Map(rows.map((row) => [nameOf(row), row])).values()];
  const total = waiting.length;
  const gathered: Gathered = { skills: new Map(), queries: new Map(), folders: new Map(), failures: [] };
  let finished = 0;

  async function work(): Promise<void> {
    for (let pin = waiting.shift(); pin; pin = waiting.shift()) {
      let outcome = "";
      try {
        await take(await open(pin), pin, definition, gathered);
      } catch (error) {
        gathered.failures.push(`${nameOf(pin)}: ${(error as Error).message}`);
        outcome = " failed";
      }
      report(`[${++finished}/${total}] ${pin.repository}${outcome}`);
    }
  }
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  gathered.failures.sort();
  return gathered;
}

async function take(snapshot: Snapshot, pin: Pin, { sources, labels }: Definition, into: Gathered): Promise<void> {
  const pinnedHere = <Row extends Pin>(rows: Row[]) => rows.filter((row) => nameOf(row) === nameOf(pin));
  const skills = pinnedHere([...sources.library, ...sources.taskSkills, ...sources.pickedSkills]);
  const queries = pinnedHere(sources.queries);
  const contents = await snapshot.read([
    ...new Set([...skills.map((skill) => skill.path), ...queries.flatMap((query) => [query.path, query.keywordsPath])]),
  ]);
  for (const skill of skills) into.skills.set(skill, contents.get(skill.path) as Buffer);
  for (const query of queries) {
    const keywords: string[] | undefined = JSON.parse(String(contents.get(query.keywordsPath)))[query.id];
    if (!keywords) throw new Error(`${query.keywordsPath} has no keywords for ${query.id}`);
    into.queries.set(query, { keywords: keywords.join("; "), task: String(contents.get(query.path)) });
  }

  const takeProjects = async (projects: ProjectSource[], cases: CaseLabels[]) => {
    for (const project of pinnedHere(projects)) {
      const picks = cases.find(({ id }) => id === project.id)?.maintainerPicks ?? [];
      into.folders.set(project, await outlineProject(snapshot, project.repository, picks));
    }
  };
  await takeProjects(sources.projects, labels.cases);
  await takeProjects(sources.pickingProjects, labels.picks);
  for (const author of pinnedHere(sources.authors)) {
    into.folders.set(author, await authorDataset(snapshot, author.path));
  }
}
