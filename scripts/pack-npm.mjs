// Packs the npm packages: the extension with the `skillsift` command, and one package for each binary given.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** As `${process.platform}-${process.arch}`, which is how the extension finds its package. */
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];
const USAGE = `Usage: node scripts/pack-npm.mjs OUT_DIR PLATFORM=BINARY...\nPlatforms: ${PLATFORMS.join(", ")}`;

const { name, version, description, license, repository, type, keywords, pi, peerDependencies, peerDependenciesMeta } =
  JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

function packExtension(out) {
  const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`${name}-${platform}`, version]));
  const fields = {
    name,
    description,
    type,
    keywords,
    pi,
    peerDependencies,
    peerDependenciesMeta,
    optionalDependencies,
    bin: { [name]: "bin/skillsift.mjs" },
  };
  pack(out, fields, (folder) => {
    for (const entry of ["extension", "bin", "README.md", "CHANGELOG.md"].filter((entry) =>
      existsSync(join(ROOT, entry)),
    )) {
      cpSync(join(ROOT, entry), join(folder, entry), { recursive: true });
    }
  });
}

function packBinary(out, { platform, binary }) {
  const [os, cpu] = platform.split("-");
  const fields = { name: `${name}-${platform}`, description: `The ${name} binary for ${platform}` };
  pack(out, { ...fields, os: [os], cpu: [cpu] }, (folder) => {
    const file = join(folder, "bin", os === "win32" ? `${name}.exe` : name);
    cpSync(binary, file, { dereference: true });
    // Workflow artifacts lose their mode.
    chmodSync(file, 0o755);
  });
}

function pack(out, fields, fill) {
  const folder = mkdtempSync(join(tmpdir(), `${name}-pack-`));
  try {
    const manifest = { name: fields.name, version, license, repository, ...fields };
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
    fill(folder);
    execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", out], { cwd: folder, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function parsePair(pair) {
  const [, platform, binary] = /^(.*?)=(.*)$/.exec(pair) ?? [];
  if (!PLATFORMS.includes(platform)) refuse(`${pair} names no platform.`);
  if (!existsSync(binary)) refuse(`${binary} does not exist.`);
  return { platform, binary };
}

function refuse(cause) {
  console.error(`${cause}\n${USAGE}`);
  process.exit(2);
}

const [out, ...pairs] = process.argv.slice(2);
if (pairs.length === 0) refuse("No binary was given.");
const binaries = pairs.map(parsePair);
mkdirSync(out, { recursive: true });
for (const binary of binaries) packBinary(resolve(out), binary);
packExtension(resolve(out));
