import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Action, Message, Pick, Row, View } from "./protocol.ts";

const ROWS = 25;
const MAX_NOTE_CHARS = 80;

type Step = () => Promise<Action[]>;

/** The picker for RPC mode, whose clients draw only Pi's standard dialogs. */
export async function showDialogs(ctx: ExtensionContext, pick: Pick): Promise<Message | undefined> {
  let response = await pick({ action: "move", by: 0 }, ROWS);
  while (response?.kind === "view") {
    const steps = menu(ctx, response);
    const title = [`Skills: ${response.totals}`, response.notice ?? "Choose a skill to list or hide it."].join("\n");
    const step = steps.get((await ctx.ui.select(title, [...steps.keys()])) ?? "");
    for (const action of step ? await step() : [{ action: "cancel" } as const]) response = await pick(action, ROWS);
  }
  return response;

  function menu({ ui }: ExtensionContext, view: View): Map<string, Step> {
    const labels = view.rows.map(label);
    const moveTo = (row: number): Action => ({ action: "move", by: row - view.cursor });
    const always =
      (...actions: Action[]): Step =>
      async () =>
        actions;
    const askRow = async (title: string): Promise<number> => labels.indexOf((await ui.select(title, labels)) ?? "");
    const search: Step = async () => {
      const query = await ui.input("Search by name and description; nothing shows all");
      return query === undefined ? [] : [{ action: "filter", query }];
    };
    const pin: Step = async () => {
      const row = await askRow("Pin or unpin which skill, for all projects?");
      return row < 0 ? [] : [moveTo(row), { action: "pin" }];
    };
    const details: Step = async () => {
      const row = await askRow("Show the details of which skill?");
      if (row < 0) return [];
      response = await pick(moveTo(row), ROWS);
      if (response?.kind === "view") ui.notify([view.rows[row]?.name, ...response.details].join("\n"), "info");
      return [];
    };
    const steps = new Map<string, Step>([
      ["Save", always({ action: "save" })],
      ["Search…", search],
      ...labels.map((text, row): [string, Step] => [text, always(moveTo(row), { action: "toggle" })]),
    ]);
    if (view.after > 0) steps.set(`Next page (${view.after} more)`, always({ action: "page", by: 1 }));
    if (view.before > 0) steps.set("Previous page", always({ action: "page", by: -1 }));
    if (labels.length > 0) steps.set("Pin for all projects…", pin).set("Details…", details);
    steps.set(view.widget ? "Hide the widget" : "Show the widget", always({ action: "widget" }));
    return steps.set("Cancel", always({ action: "cancel" }));
  }
}

function label({ name, listed, pinned, note }: Row): string {
  return `[${listed ? "x" : " "}] ${name}${pinned ? " (pinned)" : ""}: ${[...note].slice(0, MAX_NOTE_CHARS).join("")}`;
}
