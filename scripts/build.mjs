// Builds target/release/skillsift. npm runs this when Pi installs or updates a git source, on Node 20 or later.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const RELEASE = join(ROOT, "target", "release");
/** The only folder that this script deletes. Nothing else builds in it. */
const SCRATCH = join(ROOT, "target", "install");

function build() {
  const isWorkedOn = existsSync(join(ROOT, "target", "debug")) || existsSync(join(RELEASE, "deps"));
  const hasOwnCache = isWorkedOn || process.env.CARGO_TARGET_DIR;
  try {
    keep(compile(hasOwnCache ? [] : ["--target-dir", SCRATCH]));
  } finally {
    rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Gives the binary's path as cargo reports it, since cargo's settings can put it anywhere. */
function compile(flags) {
  const args = ["build", "--release", "--locked", "--bin", "skillsift", "--message-format=json-render-diagnostics"];
  const { error, status, stdout } = spawnSync("cargo", [...args, ...flags], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (error?.code === "ENOENT") throw new Error(`Rust's \`cargo\` is not on the PATH. ${requirements()}`);
  if (error) throw error;
  if (status !== 0) throw new Error(`\`cargo build\` failed, as shown above. ${requirements()}`);
  const messages = stdout.split("\n").filter((line) => line.startsWith("{"));
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

function requirements() {
  const [, version] = /^rust-version = "(.*)"/m.exec(readFileSync(join(ROOT, "Cargo.toml"), "utf8"));
  return `The build needs Rust ${version} or later (https://rustup.rs) and a C compiler.`;
}

/** A rename, because a running binary cannot be written to. */
function keep(binary) {
  const destination = join(RELEASE, basename(binary));
  if (binary === destination) return;
  mkdirSync(RELEASE, { recursive: true });
  copyFileSync(binary, `${destination}.new`);
  renameSync(`${destination}.new`, destination);
}

if (process.env.SKILLSIFT_SKIP_BUILD !== "1") {
  console.error("skillsift: building the binary, which takes a few minutes.");
  try {
    build();
    console.error(`skillsift: the binary is in ${RELEASE}`);
  } catch (error) {
    console.error(`\nskillsift: the binary was not built: ${error.message}`);
    console.error(`Once that is mended, run \`npm run build\` in ${ROOT}`);
    console.error("Until then Pi works as before, and lists every skill.\n");
    // Pi deletes a clone whose install fails, and with it the extension that could explain.
    if (process.env.npm_lifecycle_event !== "postinstall") process.exitCode = 1;
  }
}
