export interface Flags {
  approved: boolean;
  noSkills: boolean;
  noContextFiles: boolean;
  flagPaths: string[];
}

/** Pi shows these only in `process.argv`. No others are passed on, since they may hold keys. */
export function piFlags(): Flags {
  const end = process.argv.indexOf("--");
  const flags = process.argv.slice(2, end < 0 ? undefined : end);
  return {
    approved: flags.includes("--approve") || flags.includes("-a"),
    noSkills: flags.includes("--no-skills") || flags.includes("-ns"),
    noContextFiles: flags.includes("--no-context-files") || flags.includes("-nc"),
    flagPaths: flags.filter((_, at) => flags[at - 1] === "--skill"),
  };
}
