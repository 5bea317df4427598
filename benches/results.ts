export function quantile(samples: number[], share: number): number {
  return (
    samples.toSorted((a, b) => a - b)[Math.min(Math.floor(samples.length * share), samples.length - 1)] ?? Number.NaN
  );
}

export const median = (samples: number[]): number => quantile(samples, 0.5);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A row for each thing measured, and a column for each library size. */
export class Results {
  readonly #rows = new Map<string, Map<number, string>>();

  get isEmpty(): boolean {
    return this.#rows.size === 0;
  }

  add(row: string, size: number, milliseconds: number, megabytes?: number): void {
    const time = milliseconds < 10 ? milliseconds.toFixed(1) : Math.round(milliseconds).toLocaleString("en");
    this.note(row, size, `${time} ms${megabytes ? ` (${Math.round(megabytes).toLocaleString("en")} MB)` : ""}`);
  }

  note(row: string, size: number, cell: string): void {
    this.#rows.set(row, (this.#rows.get(row) ?? new Map()).set(size, cell));
    console.error(`${size} skills: ${row}: ${cell}`);
  }

  toMarkdown(sizes: number[]): string {
    const header = ["", ...sizes.map((size) => `${size.toLocaleString("en")} skills`)];
    const rows = [...this.#rows].map(([row, cells]) => [row, ...sizes.map((size) => cells.get(size) ?? "")]);
    return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}
