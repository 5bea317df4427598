// Draws a terminal's screens as one animated SVG.

export interface Frame {
  /** The screen's lines, with the escape sequences that set colours. */
  screen: string;
  seconds: number;
}

const [COLUMNS, ROWS] = [80, 24];
const CELL = { width: 8.4, height: 17 };
const PADDING = 12;
const PLAIN = "#d4d4d4";
const ESCAPE = String.fromCharCode(27);

/** A viewer that cannot animate shows the frame at `still`. */
export function animation(frames: Frame[], still: number): string {
  const [width, height] = [COLUMNS * CELL.width + 2 * PADDING, ROWS * CELL.height + 2 * PADDING];
  const total = frames.reduce((sum, { seconds }) => sum + seconds, 0);
  let elapsed = 0;
  const groups = frames.map(({ screen, seconds }, at) => {
    const times = [0, elapsed / total, (elapsed + seconds) / total].map((share) => share.toFixed(3));
    elapsed += seconds;
    const timing = `values="0;1;0" keyTimes="${times.join(";")}" dur="${total}s" calcMode="discrete" repeatCount="indefinite"`;
    return `<g opacity="${at === still ? 1 : 0}"><animate attributeName="opacity" ${timing}/>\n${draw(screen)}</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" xml:space="preserve" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">`,
    `<rect width="${width}" height="${height}" rx="8" fill="#1b1d23"/>`,
    ...groups,
    "</svg>\n",
  ].join("\n");
}

/** A colour stays in force from one line to the next. */
function draw(screen: string): string {
  let color = PLAIN;
  const line = (text: string, row: number): string => {
    let column = 0;
    const runs = text.split(ESCAPE).map((piece, at) => {
      const [, codes, content = piece] = (at > 0 && /^\[([\d;]*)m(.*)$/.exec(piece)) || [];
      color = codes === undefined ? color : nextColor(color, codes);
      const [left, cells] = [PADDING + column * CELL.width, [...content].length];
      column += cells;
      if (!content.trim()) return "";
      const place = `x="${left.toFixed(1)}" y="${PADDING + (row + 0.8) * CELL.height}" textLength="${(cells * CELL.width).toFixed(1)}"`;
      return `<text ${place} fill="${color}">${content.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>\n`;
    });
    return runs.join("");
  };
  return screen.split("\n").map(line).join("");
}

function nextColor(color: string, codes: string): string {
  const [, ...channels] = /(?:^|;)38;2;(\d+);(\d+);(\d+)/.exec(codes) ?? [];
  if (channels.length > 0) return `rgb(${channels.join(",")})`;
  return /^(0|39|)(;|$)/.test(codes) ? PLAIN : color;
}
