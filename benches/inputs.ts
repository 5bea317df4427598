import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** About the size of a published skill. */
const PADDED_BYTES = 8_000;

/** The skills under `folder`. Small ones are padded with each other's text. */
export function readSeeds(folder: string): Map<string, string> {
  const files = readdirSync(folder).map((name) => [name, join(folder, name, "SKILL.md")] as const);
  const seeds = files
    .filter(([, file]) => existsSync(file))
    .map(([name, file]) => [name, readFileSync(file, "utf8")] as const);
  if (seeds.length === 0) throw new Error(`${folder} holds no NAME/SKILL.md`);
  const all = seeds.map(([, text]) => text).join("\n");
  const isSample = all.length / seeds.length < PADDED_BYTES / 4;
  return new Map(seeds.map(([name, text]) => [name, isSample ? text.padEnd(PADDED_BYTES, all) : text]));
}

/** Repeats the seeds under numbered names. */
export function writeLibrary(folder: string, seeds: Map<string, string>, size: number): void {
  const entries = [...seeds];
  for (let at = 0; at < size; at++) {
    const [seed, text] = entries[at % entries.length] as [string, string];
    const round = Math.floor(at / entries.length);
    const name = round ? `${seed}-${round}` : seed;
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "SKILL.md"), round ? text.replace(/^name:.*$/m, `name: ${name}`) : text);
  }
}

/** A monorepo of 2,000 packages, a fifth of them in Go, with 250 source files each. */
export function writeHugeProject(root: string): void {
  mkdirSync(join(root, ".git"), { recursive: true });
  for (let member = 0; member < 2_000; member++) {
    const isGo = member % 5 === 0;
    const folder = join(root, isGo ? "services" : "packages", `member-${member}`);
    for (let part = 0; part < 10; part++) {
      mkdirSync(join(folder, "src", `part-${part}`), { recursive: true });
      for (let file = 0; file < 25; file++)
        writeFileSync(join(folder, "src", `part-${part}`, `${file}.${isGo ? "go" : "ts"}`), "");
    }
    if (isGo) writeFileSync(join(folder, "go.mod"), `module example.test/member-${member}\n`);
    else
      writeFileSync(
        join(folder, "package.json"),
        JSON.stringify({ name: `member-${member}`, dependencies: { react: "19" } }),
      );
  }
}
