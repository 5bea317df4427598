import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Action, Message, Pick, Row, View } from "./protocol.ts";

const ROWS = 25;
const MAX_NOTE_CHARS = 80;

type Step = () => Promise<Action[]>;

/** The picker for RPC mode, whose clients draw only Pi's standard dialogs. */
export async function showDialogs(ctx: ExtensionContext, pick: Pick): Promise<Message | undefined> {
  let response = await pick({ kind: "move", by: 0 }, ROWS);
  while (response?.kind === "view") {
    const steps = menu(ctx, response);
    const title = [`Skills: ${response.totals}`, response.notice ?? "Choose a skill to list or hide it."].join("\n");
    const step = steps.get((await ctx.ui.select(title, [...steps.keys()])) ?? "");
    for (const action of step ? await step() : [{ kind: "cancel" } as const]) response = await pick(action, ROWS);
  }
  return response;

  function menu({ ui }: ExtensionContext, view: View): Map<string, Step> {
    const labels = view.rows.map(label);
    const moveTo = (row: number): Action => ({ kind: "move", by: row - view.cursor });
    const always =
      (...actions: Action[]): Step =>
      async () =>
        actions;
    const askRow = async (title: string): Promise<number> => labels.indexOf((await ui.select(title, labels)) ?? "");
    const search: Step = async () => {
      const query = await ui.input("Search by words, or by PACK/; nothing shows all");
      return query === undefined ? [] : [{ kind: "filter", query }];
    };
    const onRow =
      (title: string, action: Action): Step =>
      async () => {
        const row = await askRow(title);
        return row < 0 ? [] : [moveTo(row), action];
      };
    const details: Step = async () => {
      const row = await askRow("Show the details of which skill?");
      if (row < 0) return [];
      response = await pick(moveTo(row), ROWS);
      if (response?.kind === "view") ui.notify([view.rows[row]?.name, ...response.details].join("\n"), "info");
      return [];
    };
    const steps = new Map<string, Step>([
      ["Save", always({ kind: "save" })],
      ["Search…", search],
      ...labels.map((text, row): [string, Step] => [text, always(moveTo(row), { kind: "toggle" })]),
    ]);
    if (view.after > 0) steps.set(`Next page (${view.after} more)`, always({ kind: "page", by: 1 }));
    if (view.before > 0) steps.set("Previous page", always({ kind: "page", by: -1 }));
    if (labels.length > 0) {
      steps.set("For you alone…", onRow("List or hide which skill, for you alone?", { kind: "togglePrivately" }));
      steps.set("Pin for all projects…", onRow("Pin or unpin which skill, for all projects?", { kind: "pin" }));
      steps.set("Details…", details);
    }
    steps.set(view.widget ? "Hide the widget" : "Show the widget", always({ kind: "widget" }));
    return steps.set("Cancel", always({ kind: "cancel" }));
  }
}

function label({ name, listed, pinned, note }: Row): string {
  return `[${listed ? "x" : " "}] ${name}${pinned ? " (pinned)" : ""}: ${[...note].slice(0, MAX_NOTE_CHARS).join("")}`;
}
