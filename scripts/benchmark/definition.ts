// Reads the pinned sources and the labels that the benchmark is built from.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Pin {
  /** As `owner/name`. */
  repository: string;
  commit: string;
}

export interface SkillSource extends Pin {
  /** The skill's folder in the library that is built. */
  folder: string;
  path: string;
}

export interface ProjectSource extends Pin {
  id: string;
}

export interface QuerySource extends Pin {
  id: string;
  /** The task's text. */
  path: string;
  /** A JSON object that gives each task's keywords by its id. */
  keywordsPath: string;
}

export interface AuthorSource extends Pin {
  id: string;
  /** The folder that holds one folder for each skill. */
  path: string;
}

export interface CaseLabels {
  id: string;
  maintainerPicks: string[];
}

export type Definition = ReturnType<typeof readDefinition>;

export function readDefinition(folder: string) {
  const sources = <Row extends Pin>(name: string) => readRows<Row>(join(folder, "sources", name), checkPin);
  const labels = <Row>(name: string) => readRows<Row>(join(folder, "labels", name));
  return {
    sources: {
      library: sources<SkillSource>("library.jsonl"),
      taskSkills: sources<SkillSource>("task-skills.jsonl"),
      pickedSkills: sources<SkillSource>("picked-skills.jsonl"),
      projects: sources<ProjectSource>("projects.jsonl"),
      pickingProjects: sources<ProjectSource>("picking-projects.jsonl"),
      queries: sources<QuerySource>("queries.jsonl"),
      authors: sources<AuthorSource>("authors.jsonl"),
    },
    labels: {
      cases: labels<CaseLabels>("cases.jsonl"),
      picks: labels<CaseLabels>("picks.jsonl"),
      tasks: labels<{ project: string }>("tasks.jsonl"),
      queries: labels<{ id: string; skills: string[] }>("queries.jsonl"),
      neutral: readFileSync(join(folder, "labels", "neutral.json")),
    },
  };
}

export function nameOf({ repository, commit }: Pin): string {
  return `${repository}@${commit}`;
}

function readRows<Row>(file: string, check?: (row: Row) => void): Row[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      if (line.trim() === "") return [];
      try {
        const row: Row = JSON.parse(line);
        check?.(row);
        return [row];
      } catch (error) {
        throw new Error(`${file}:${index + 1}: ${(error as Error).message}`);
      }
    });
}

/** Both parts end up in paths and in Git's arguments. */
function checkPin({ repository, commit }: Pin): void {
  if (!/^\w[\w-]*\/\w[\w.-]*$/.test(repository)) throw new Error(`"${repository}" is not of the form owner/name`);
  if (!/^[0-9a-f]{40}$/.test(commit)) throw new Error(`"${commit}" is not a whole commit id`);
}
