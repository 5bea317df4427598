import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));
const FILE_NAME = process.platform === "win32" ? "skillsift.exe" : "skillsift";
const PLATFORM_PACKAGE = `skillsift-${process.platform}-${process.arch}`;

/** `skillsift setup` writes the path of the binary that installed this copy. */
const MANIFEST: { version: string; skillsiftBinary?: string } = JSON.parse(
  readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"),
);

export const VERSION = MANIFEST.version;

/** SKILLSIFT_BIN, else this package's own binary, else the PATH's. Never one that the project could have put there. */
export function findBinary(): string | undefined {
  const named = process.env.SKILLSIFT_BIN;
  if (named) return resolve(named);
  if (MANIFEST.skillsiftBinary && existsSync(MANIFEST.skillsiftBinary)) return MANIFEST.skillsiftBinary;
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const folders = [join(PACKAGE_ROOT, "target", "release"), ...platformPackage(), ...onPath];
  return folders.map((folder) => join(folder, FILE_NAME)).find((file) => existsSync(file));
}

export function howToMend(): string {
  if (process.env.SKILLSIFT_BIN) return `Point SKILLSIFT_BIN at a working skillsift ${VERSION}, or unset it`;
  if (MANIFEST.skillsiftBinary) return "Run `skillsift setup pi` again";
  if (existsSync(join(PACKAGE_ROOT, "Cargo.toml"))) {
    return `With Rust installed (https://rustup.rs), run \`npm run build\` in ${PACKAGE_ROOT}, or set SKILLSIFT_BIN`;
  }
  return `Reinstall skillsift with its optional dependency ${PLATFORM_PACKAGE}, or put skillsift ${VERSION} on the PATH, or set SKILLSIFT_BIN`;
}

function platformPackage(): string[] {
  try {
    const manifest = createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/package.json`);
    return [join(manifest, "..", "bin")];
  } catch {
    return [];
  }
}
