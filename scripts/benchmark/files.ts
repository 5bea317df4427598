// Holds the benchmark's files in memory, and writes them.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Contents by relative path. `null` is an empty folder. */
export type Files = Map<string, Buffer | string | null>;

export function toJsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** Refuses a path that would leave its folder, or give Git settings that it would obey. */
export function checkedPath(path: string): string {
  if (path.split(/[/\\]/).some((part) => /^(\.?|\.\.|\.git)$/i.test(part))) {
    throw new Error(`the path ${JSON.stringify(path)} is not safe to write`);
  }
  return path;
}

/** Replaces whole each top-level entry that `files` names, so that nothing of an earlier build stays in it. */
export function writeFiles(folder: string, files: Files): void {
  for (const entry of new Set([...files.keys()].map((path) => path.replace(/\/.*/s, "")))) {
    rmSync(join(folder, entry), { recursive: true, force: true });
  }
  for (const [path, content] of files) {
    const target = join(folder, path);
    mkdirSync(content === null ? target : dirname(target), { recursive: true });
    if (content !== null) writeFileSync(target, content);
  }
}

/** A SHA-256 of every path and its content. */
export function checksumOf(files: Files): string {
  const hash = createHash("sha256");
  for (const path of [...files.keys()].sort()) {
    const content = files.get(path) ?? "";
    hash.update(`${path}\0${Buffer.byteLength(content)}\0`).update(content);
  }
  return hash.digest("hex");
}
