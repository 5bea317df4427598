// Makes a project's outline: every path, with content only for its documents and manifests.
import { posix } from "node:path";
import { checkedPath, type Files } from "./files.ts";
import type { Snapshot } from "./snapshot.ts";
import { Traces } from "./traces.ts";

const DOCUMENT = /^((\.github\/|docs\/)?readme(\.\w+)?|agents\.md|claude\.md|\.gitignore)$/i;
/** Each matches a whole file name, with the folders before it where it names them. */
const MANIFESTS = [
  /(package|components|composer|vcpkg|deno|wrangler)\.jsonc?/,
  /(pyproject|pixi|Cargo|gleam|Project|foundry|wrangler|[^/]*\.versions)\.toml/,
  /(pnpm-workspace|pubspec|environment|conda|Taskfile|Chart|galaxy|requirements|Pulumi|serverless)\.ya?ml/,
  /(dbt_project|packages|docker-compose[^/]*|compose(\.[^/]*)?|\.github\/workflows\/[^/]*)\.ya?ml/,
  /([^/]*requirements[^/]*|requirements\/[^/]*)\.(txt|in)|setup\.(py|cfg)|Pipfile/,
  /go\.(mod|work)|Package\.swift|project\.pbxproj|Podfile|Gemfile|mix\.exs|DESCRIPTION/,
  /CMakeLists\.txt|conanfile\.(txt|py)|meson\.build|platformio\.ini|MODULE\.bazel/,
  /pom\.xml|(build|settings)\.gradle(\.kts)?|deps\.edn|project\.clj|Directory\.\w+\.props|packages\.config/,
  /[^/]*\.(csproj|fsproj|vbproj|sbt|cabal|podspec|gemspec|tf|tofu|[Dd]ockerfile)/,
  /(GNUm|[Mm])akefile|\.?[Jj]ustfile|(Docker|Container)file(\.[^/]*)?/,
];
const MANIFEST = new RegExp(`(^|/)(${MANIFESTS.map((pattern) => pattern.source).join("|")})$`);

export async function outlineProject(snapshot: Snapshot, repository: string, picks: string[]): Promise<Files> {
  const traces = new Traces(snapshot.entries, picks, repository);
  const paths = [...snapshot.entries.keys()].map(checkedPath).filter((path) => !traces.isInPath(path));
  const withContent = paths.filter((path) => DOCUMENT.test(path) || MANIFEST.test(path));
  const contents = await readThroughLinks(snapshot, withContent);

  // The empty `.git` marks the project's root.
  const files: Files = new Map([[".git", null]]);
  for (const path of paths) {
    const content = contents.get(path) ?? "";
    files.set(path, DOCUMENT.test(path) ? traces.removedFrom(content.toString()) : content);
  }
  return files;
}

/** A link gets the content of the commit's file that it names. One that names anything else is left out. */
async function readThroughLinks(snapshot: Snapshot, paths: string[]): Promise<Map<string, Buffer | undefined>> {
  const kindOf = (path: string) => snapshot.entries.get(path)?.kind;
  const links = await snapshot.read(paths.filter((path) => kindOf(path) === "link"));
  const targetOf = (path: string) => (links.has(path) ? posix.join(path, "..", String(links.get(path))) : path);
  const contents = await snapshot.read(paths.map(targetOf).filter((path) => kindOf(path) === "file"));
  return new Map(paths.map((path) => [path, contents.get(targetOf(path))]));
}
