import type { Point, Series } from "./tokens.ts";

const PANEL = { width: 176, height: 190, gap: 22 };
const MARGIN = { left: 58, top: 78, bottom: 46, right: 16 };
const DECADES = [100, 1_000, 10_000, 100_000];
const [LOWEST, HIGHEST] = [100, 300_000];
const LINES = [
  { key: "alone", label: "the agent alone", color: "#b4530a" },
  { key: "withSkillsift", label: "with skillsift", color: "#1769aa" },
] as const;

/** A panel for each agent, with tokens on one logarithmic scale. */
export function tokenChart(series: Series[]): string {
  const width = MARGIN.left + series.length * (PANEL.width + PANEL.gap) - PANEL.gap + MARGIN.right;
  const height = MARGIN.top + PANEL.height + MARGIN.bottom;
  const legend = LINES.map(({ label, color }, at) => text(width - 250 + at * 135, 24, `● ${label}`, `fill="${color}"`));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="12" fill="#444">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(12, 24, "Tokens that your skills add to every request", 'font-size="15" font-weight="bold" fill="#111"'),
    text(12, 42, "Each line of the scale is ten times the one below."),
    ...legend,
    ...DECADES.map((tokens) => text(MARGIN.left - 6, y(tokens) + 4, tokens.toLocaleString("en"), 'text-anchor="end"')),
    ...series.map((one, at) => panel(one, MARGIN.left + at * (PANEL.width + PANEL.gap))),
    text(width / 2, height - 8, "Installed skills", 'text-anchor="middle"'),
    "</svg>\n",
  ].join("\n");
}

function panel({ agent, points }: Series, left: number): string {
  const last = points.at(-1) as Point;
  const x = (size: number): number => Math.round(left + (size / last.size) * PANEL.width);
  const line = ({ key, color }: (typeof LINES)[number]): string[] => [
    `<polyline points="${points.map((point) => `${x(point.size)},${y(point[key])}`).join(" ")}" fill="none" stroke="${color}" stroke-width="2"/>`,
    ...points.map((point) => `<circle cx="${x(point.size)}" cy="${y(point[key])}" r="2.5" fill="${color}"/>`),
    text(
      x(last.size),
      y(last[key]) + (key === "alone" ? -8 : 17),
      last[key].toLocaleString("en"),
      `text-anchor="end" font-weight="bold" fill="${color}"`,
    ),
  ];
  const tick = (size: number): string =>
    text(
      x(size),
      MARGIN.top + PANEL.height + 16,
      size.toLocaleString("en"),
      `text-anchor="${size === last.size ? "end" : "middle"}"`,
    );
  return [
    text(left, MARGIN.top - 8, agent, 'font-weight="bold" fill="#111"'),
    ...DECADES.map((tokens) => `<path d="M${left} ${y(tokens)}h${PANEL.width}" stroke="#ddd"/>`),
    ...[0, last.size / 2, last.size].map(tick),
    ...LINES.flatMap(line),
  ].join("\n");
}

function y(tokens: number): number {
  const share = Math.log(Math.max(tokens, LOWEST) / LOWEST) / Math.log(HIGHEST / LOWEST);
  return Math.round(MARGIN.top + PANEL.height * (1 - share));
}

function text(left: number, top: number, content: string, attributes = ""): string {
  return `<text x="${left}" y="${top}" ${attributes}>${content}</text>`;
}
