import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));
const FILE_NAME = process.platform === "win32" ? "skillsift.exe" : "skillsift";

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;

/** SKILLSIFT_BIN, else this package's own binary, else the PATH's. Never one that the project could have put there. */
export function findBinary(): string | undefined {
  const named = process.env.SKILLSIFT_BIN;
  if (named) return resolve(named);
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const folders = [...platformPackage(), join(PACKAGE_ROOT, "target", "release"), ...onPath];
  return folders.map((folder) => join(folder, FILE_NAME)).find((file) => existsSync(file));
}

export function howToMend(): string {
  if (process.env.SKILLSIFT_BIN) return `Point SKILLSIFT_BIN at a working skillsift ${VERSION}, or unset it`;
  if (existsSync(join(PACKAGE_ROOT, "Cargo.toml"))) {
    return `Run \`cargo build --release\` in ${PACKAGE_ROOT} (Rust comes from rustup.rs), or set SKILLSIFT_BIN`;
  }
  return "Run `pi install npm:skillsift` again, or `cargo install skillsift`, or set SKILLSIFT_BIN";
}

function platformPackage(): string[] {
  try {
    const manifest = createRequire(import.meta.url).resolve(
      `skillsift-${process.platform}-${process.arch}/package.json`,
    );
    return [join(manifest, "..", "bin")];
  } catch {
    return [];
  }
}
