import type { ExtensionContext, KeybindingsManager, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type Focusable,
  Input,
  matchesKey,
  type TUI,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import type { Action, Message, Pick, Row, View } from "./protocol.ts";

const DESCRIPTION_LINES = 3;
const DETAIL_LINES = DESCRIPTION_LINES + 3;
/** The picker's own lines around the list, and Pi's footer below it. */
const OTHER_LINES = 6 + 4;
const MIN_ROWS = 3;
const MAX_ROWS = 18;
const MAX_NAME_COLUMNS = 34;
const KEYS = ["space toggle", "ctrl+p pin", "ctrl+t widget", "enter save", "esc cancel"];

export function showPicker(ctx: ExtensionContext, pick: Pick): Promise<Message | undefined> {
  return ctx.ui.custom((tui, theme, keys, done) => new Picker(tui, theme, keys, pick, done));
}

/** Draws the server's view and sends it the keys. */
class Picker implements Component, Focusable {
  readonly #filter = new Input();
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #keys: KeybindingsManager;
  readonly #pick: Pick;
  readonly #done: (message: Message | undefined) => void;
  #view: View | undefined;
  #isClosed = false;
  #lastKey: "text" | "space after text" | "other" = "other";
  /** Keys can come faster than views, and must act in order. */
  #queue: Promise<void> = Promise.resolve();

  constructor(tui: TUI, theme: Theme, keys: KeybindingsManager, pick: Pick, done: (message?: Message) => void) {
    this.#tui = tui;
    this.#theme = theme;
    this.#keys = keys;
    this.#pick = pick;
    this.#done = done;
    this.#send({ kind: "move", by: 0 });
  }

  get focused(): boolean {
    return this.#filter.focused;
  }

  set focused(focused: boolean) {
    this.#filter.focused = focused;
  }

  handleInput(data: string): void {
    const action = this.#actionFor(data);
    const last = this.#lastKey;
    this.#lastKey = last === "text" && matchesKey(data, "space") ? "space after text" : "other";
    if (action) {
      this.#send(action);
      return;
    }
    const before = this.#filter.getValue();
    this.#filter.handleInput(data);
    if (this.#filter.getValue() === before) return;
    // Going on with the filter, or deleting the space, shows that it was typed as text, so its toggle is taken back.
    if (last === "space after text" && (this.#filter.getValue() || matchesKey(data, "backspace"))) {
      this.#send({ kind: "toggle" });
      this.#filter.setValue("");
      for (const typed of [`${before} `, data]) this.#filter.handleInput(typed);
    }
    if (this.#filter.getValue()) this.#lastKey = "text";
    this.#send({ kind: "filter", query: this.#filter.getValue() });
  }

  invalidate(): void {
    this.#filter.invalidate();
  }

  render(width: number): string[] {
    const view = this.#view;
    if (!view) return [];
    const theme = this.#theme;
    const rule = (color: "border" | "borderMuted", label = ""): string =>
      theme.fg(color, "─".repeat(Math.max(width - visibleWidth(label) - 2, 0))) +
      theme.fg("muted", label) +
      theme.fg(color, "──");
    const nameColumns = Math.min(MAX_NAME_COLUMNS, Math.floor(width / 2));
    const rows = view.rows.map((row, at) => this.#row(row, at === view.cursor, nameColumns));
    const filter = this.#filter.getValue()
      ? this.#filter.render(width - 1)
      : [
          `${this.#filter.render(3)[0]}${theme.fg("dim", "type to filter · tab toggles too · ctrl+o toggles for you alone")}`,
        ];
    const keys = KEYS.map((key) => (key.endsWith("widget") ? `${key} ${view.widget ? "on" : "off"}` : key)).join(" · ");
    return [
      rule("border"),
      ` ${theme.bold(theme.fg("accent", "Skills"))}  ${view.totals}`,
      ` ${filter[0]}`,
      ...padded(rows, this.#rows()),
      rule("borderMuted", ` ${view.place} `),
      ...padded(this.#details(view, width - 2), this.#detailLines()).map((line) => ` ${line}`),
      ` ${theme.fg("dim", keys)}`,
      rule("border"),
    ].map((line) => truncateToWidth(line, width, "…"));
  }

  #row({ name, listed, pinned, note }: Row, isCurrent: boolean, nameColumns: number): string {
    const theme = this.#theme;
    const box = theme.fg(listed ? "success" : "dim", listed ? (pinned ? "[*]" : "[x]") : "[ ]");
    const label = theme.fg(isCurrent ? "accent" : "text", truncateToWidth(name, nameColumns, "…", true));
    return `${isCurrent ? theme.fg("accent", "→") : " "} ${box} ${label} ${theme.fg(listed ? "muted" : "dim", note)}`;
  }

  /** The description gives way to a long reason or path. A notice takes the whole pane. */
  #details({ notice, details: [description = "", ...facts] }: View, columns: number): string[] {
    const wrap = (text: string): string[] => wrapTextWithAnsi(text, Math.max(columns, 1));
    if (notice) return wrap(notice).map((line) => this.#theme.fg("warning", line));
    const wrapped = facts.flatMap(wrap);
    const factLines = wrapped.length < DETAIL_LINES ? wrapped : facts;
    const room = DETAIL_LINES - factLines.length;
    const lines = wrap(description);
    // Joined, the last line overflows and so ends in an ellipsis.
    const about = [...lines.slice(0, room - 1), lines.slice(room - 1, room + 1).join(" ")];
    return [...padded(about, room), ...factLines.map((line) => this.#theme.fg("muted", line))];
  }

  #rows(): number {
    return clamp(this.#tui.terminal.rows - OTHER_LINES - DETAIL_LINES, MIN_ROWS, MAX_ROWS);
  }

  /** In a low terminal the pane shrinks, or Pi would cut off the keys. */
  #detailLines(): number {
    return clamp(this.#tui.terminal.rows - OTHER_LINES - MIN_ROWS, 1, DETAIL_LINES);
  }

  #actionFor(data: string): Action | undefined {
    if (this.#keys.matches(data, "tui.select.up")) return { kind: "move", by: -1 };
    if (this.#keys.matches(data, "tui.select.down")) return { kind: "move", by: 1 };
    if (this.#keys.matches(data, "tui.select.pageUp")) return { kind: "page", by: -1 };
    if (this.#keys.matches(data, "tui.select.pageDown")) return { kind: "page", by: 1 };
    if (this.#keys.matches(data, "tui.select.confirm")) return { kind: "save" };
    if (this.#keys.matches(data, "tui.select.cancel")) return { kind: "cancel" };
    if (matchesKey(data, "space") || matchesKey(data, "tab")) return { kind: "toggle" };
    if (matchesKey(data, "ctrl+o")) return { kind: "togglePrivately" };
    if (matchesKey(data, "ctrl+p")) return { kind: "pin" };
    if (matchesKey(data, "ctrl+t")) return { kind: "widget" };
    return undefined;
  }

  #send(action: Action): void {
    this.#queue = this.#queue.then(async () => {
      if (this.#isClosed) return;
      const response = await this.#pick(action, this.#rows());
      if (response?.kind === "view") {
        this.#view = response;
        this.#tui.requestRender();
      } else {
        this.#isClosed = true;
        this.#done(response);
      }
    });
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(Math.min(value, most), least);
}

function padded(lines: string[], count: number): string[] {
  return Array.from({ length: count }, (_, at) => lines[at] ?? "");
}
