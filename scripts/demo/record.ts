// Plays a first session in real Pi, on the sample library and project. The model is a script on loopback.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPO, Sandbox } from "../../tests/pi/support/sandbox.ts";
import { Terminal } from "../../tests/pi/support/terminal.ts";
import { animation, type Frame } from "./svg.ts";

const ANSWER = {
  "nextjs-app-router": "The storefront runs on Next.js",
  "prisma-schema": "Its database goes through Prisma",
  "stripe-payments": "Checkout uses Stripe",
  "tailwind-styling": "Styled with Tailwind",
  "typescript-strict-types": "Written in TypeScript",
  "reviewing-changes": "Everyday code review",
};

const box = await Sandbox.create();
try {
  box.cwd = join(box.home, "storefront");
  box.env.COLORTERM = "truecolor";
  box.piSettings({ theme: "dark" });
  cpSync(join(REPO, "evals/projects/storefront"), box.cwd, { recursive: true });
  cpSync(join(REPO, "evals/library"), join(box.agentDir, "skills"), { recursive: true });
  execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd: box.cwd, env: box.env });
  let answer = (): void => {};
  const skills = Object.entries(ANSWER).map(([name, why]) => ({ name, why }));
  const reply = new Promise<{ text: string }>((resolve) => {
    answer = () => resolve({ text: JSON.stringify({ skills }) });
  });
  box.model.onSelection = () => reply;

  const terminal = new Terminal(box, box.piCommand());
  const frames: Frame[] = [];
  const capture = async (pattern: RegExp, seconds: number): Promise<void> => {
    await terminal.shows(pattern);
    frames.push({ screen: terminal.tmux("capture-pane", "-p", "-e"), seconds });
  };
  await capture(/Asking scripted to choose/, 1.5);
  answer();
  await capture(/listed \(llm\)[\s\S]*listed \(llm\)/, 5);
  await terminal.submit("/skills");
  await capture(/type to filter/, 4);
  terminal.type("pdf");
  await capture(/→ \[ \] pdf/, 2);
  terminal.press("Tab");
  await capture(/1 unsaved change/, 2);
  terminal.press("Enter");
  await capture(/Now listed: pdf[\s\S]*7 of \d+ listed[\s\S]*7 of \d+ listed/, 3.5);
  writeFileSync(process.argv[2] ?? "demo.svg", animation(frames, 2));
} finally {
  await box.dispose();
}
