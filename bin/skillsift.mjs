#!/usr/bin/env node
// The npm package's `skillsift` command. It runs the binary of this platform's package.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const platformPackage = `skillsift-${process.platform}-${process.arch}`;
const file = `${platformPackage}/bin/skillsift${process.platform === "win32" ? ".exe" : ""}`;

/** @returns {string} */
function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(file);
  } catch {
    console.error(`error: ${platformPackage} is not installed.\n  Reinstall skillsift with its optional dependencies.`);
    process.exit(1);
  }
}

const { status, signal, error } = spawnSync(findBinary(), process.argv.slice(2), { stdio: "inherit" });
if (error) throw error;
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 1);
