// The command line of scripts/fetch-benchmark.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { readDefinition } from "./definition.ts";
import { checksumOf, writeFiles } from "./files.ts";
import { gather } from "./gather.ts";
import { layOut } from "./layout.ts";
import { Snapshot } from "./snapshot.ts";

const USAGE = `Usage: scripts/fetch-benchmark DIR [--mirror PATH_OR_URL] [--definition FOLDER]

Builds the public benchmark in DIR, which must be new, empty or built by this command.

  --mirror PATH_OR_URL  fetch PATH_OR_URL/OWNER/NAME, and never contact GitHub
  --definition FOLDER   take the sources and labels from FOLDER, not from evals/public`;
const DOWNLOADS = ".fetch-benchmark";

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      mirror: { type: "string", default: "https://github.com" },
      definition: { type: "string", default: join(import.meta.dirname, "../../evals/public") },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const [folder] = positionals;
  if (!folder || positionals.length > 1) throw new Error(`Name one folder to build in.\n\n${USAGE}`);

  const definition = readDefinition(values.definition);
  const server = serverAt(values.mirror);
  const downloads = claim(folder);
  const gathered = await gather(definition, (pin) => Snapshot.open(pin, server, downloads), console.error);
  const files = layOut(definition, gathered);
  console.error(`Writing ${files.size} files.`);
  writeFiles(folder, files);

  if (gathered.failures.length > 0) {
    const list = gathered.failures.map((failure) => `  ${failure}\n`).join("");
    const advice =
      "The rest is built, but its scores are not the benchmark's. Run the command again to try these again.";
    throw new Error(`These sources have gone or could not be read:\n${list}${advice}`);
  }
  const checksum = checksumOf(files);
  const checksumFile = join(values.definition, "checksum");
  if (existsSync(checksumFile) && readFileSync(checksumFile, "utf8").trim() !== checksum) {
    throw new Error(`The build's checksum is ${checksum}, which is not the one in ${checksumFile}.`);
  }
  console.log(`Built ${folder} with the checksum ${checksum}.`);
}

function serverAt(mirror: string): string {
  if (mirror.includes("://")) return mirror;
  if (!existsSync(mirror)) throw new Error(`The mirror ${mirror} is neither a folder nor a URL.`);
  return resolve(mirror);
}

/** Returns the folder for downloads. A build replaces what it finds, so a folder with other things in it is refused. */
function claim(folder: string): string {
  const downloads = resolve(folder, DOWNLOADS);
  if (existsSync(folder) && !existsSync(downloads) && readdirSync(folder).length > 0) {
    throw new Error(`${folder} has other files in it. Name a new or empty folder.`);
  }
  mkdirSync(downloads, { recursive: true });
  return downloads;
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
