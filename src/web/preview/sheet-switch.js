// The switch between a project's sheets. The choice is kept in the page's address, so a reload or a link keeps it.

import { choice } from "../common/controls.js";
import { element } from "../common/dom.js";
import { whenChanged } from "./panel.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { PreviewData, Problem } from "./data.js" */

/**
 * @typedef {object} Project
 * @property {Map<string, () => Promise<PreviewData>>} sheets How to get each sheet, by its name.
 * @property {Problem[]} lints
 */

function sheetInAddress() {
  return new URLSearchParams(location.hash.slice(1)).get("sheet");
}

/** @param {string} name */
function putSheetInAddress(name) {
  const parts = new URLSearchParams(location.hash.slice(1));
  parts.set("sheet", name);
  history.replaceState(null, "", `#${parts}`);
}

export class SheetSwitch {
  node = element("div", { class: "sheet-switch", hidden: "" });
  /** @type {Project} */
  #project = { sheets: new Map(), lints: [] };
  /** @type {Choice<string> | undefined} */
  #choice;
  #requests = 0;
  #shown = "";
  #show;
  #onError;

  /**
   * @param {(data: PreviewData, lints: Problem[]) => Promise<void>} show
   * @param {(error: unknown) => void} onError For a sheet that the reader chose, and that could not be shown.
   */
  constructor(show, onError) {
    this.#show = show;
    this.#onError = onError;
    addEventListener("hashchange", () => this.#showChosen().catch(onError));
  }

  /** @param {Project} project */
  update(project) {
    this.#project = project;
    this.#fill([...project.sheets.keys()]);
    return this.#showChosen();
  }

  /** @param {number} by */
  cycle(by) {
    if (!this.node.hidden) this.#choice?.cycle(by);
  }

  #fill = whenChanged((/** @type {string[]} */ names) => {
    this.#choice = choice("Sheet", names.map((name) => [name, name]), (sheet) => {
      putSheetInAddress(sheet);
      this.#showChosen().catch(this.#onError);
    });
    this.node.replaceChildren(this.#choice.node);
    this.node.hidden = names.length === 1;
  });

  /** While the chosen sheet is gone, another is shown. No new sheet takes the place of one that is shown. */
  async #showChosen() {
    const [{ sheets, lints }, request] = [this.#project, ++this.#requests];
    const name = [sheetInAddress() ?? "", this.#shown].find((name) => sheets.has(name)) ?? [...sheets.keys()][0];
    this.#shown = name;
    if (sheetInAddress() === null && sheets.size > 1) putSheetInAddress(name);
    this.#choice?.mark(name);
    const data = await sheets.get(name)?.();
    // A later choice may have loaded sooner.
    if (!data || request !== this.#requests) return;
    await this.#show(data, lints.filter(({ sheet }) => sheet === null || sheet === name));
  }
}
