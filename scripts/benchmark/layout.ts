// Lays the gathered texts and the labels out as the folders that `skillsift eval` reads.
import type { Definition, Pin, SkillSource } from "./definition.ts";
import { checkedPath, type Files, toJsonLines } from "./files.ts";
import type { Gathered } from "./gather.ts";

/** Each library is the start of the one list, so it contains the smaller ones. */
const LIBRARY_SIZES = [40, 200, 1200];

/** What could not be gathered is left out, together with the cases and tasks that need it. */
export function layOut({ sources, labels }: Definition, gathered: Gathered): Files {
  const files: Files = new Map();

  function addLibrary(root: string, skills: SkillSource[]): void {
    files.set(root, null);
    for (const skill of skills) {
      const text = gathered.skills.get(skill);
      if (text) files.set(`${root}/${checkedPath(skill.folder)}/SKILL.md`, text);
    }
  }

  /** Returns the ids of those that were added. */
  function addFolders(root: string, rows: (Pin & { id: string })[]): string[] {
    files.set(root, null);
    for (const row of rows) {
      for (const [path, content] of gathered.folders.get(row) ?? []) {
        files.set(`${root}/${checkedPath(row.id)}/${path}`, content);
      }
    }
    return rows.filter((row) => gathered.folders.has(row)).map((row) => row.id);
  }

  for (const size of LIBRARY_SIZES) addLibrary(`library-${size}`, sources.library.slice(0, size));
  const projects = addFolders("projects", sources.projects);
  const cases = labels.cases.filter(({ id }) => projects.includes(id));
  files.set("cases.jsonl", toJsonLines(cases.map((row) => ({ ...row, project: `projects/${row.id}` }))));
  files.set("tasks.jsonl", toJsonLines(labels.tasks.filter(({ project }) => projects.includes(project))));
  files.set("neutral.json", labels.neutral);

  addLibrary("library-tasks", [...sources.library, ...sources.taskSkills]);
  const texts = new Map([...gathered.queries].map(([{ id }, text]) => [id, text]));
  const queries = labels.queries.filter(({ id }) => texts.has(id));
  files.set("queries.jsonl", toJsonLines(queries.map(({ id, skills }) => ({ id, ...texts.get(id), skills }))));

  addLibrary("picks/library", [...sources.library, ...sources.pickedSkills]);
  const picking = addFolders("picks/projects", sources.pickingProjects);
  files.set("picks/cases.jsonl", toJsonLines(labels.picks.filter(({ id }) => picking.includes(id))));

  addFolders("authors", sources.authors);
  return files;
}
