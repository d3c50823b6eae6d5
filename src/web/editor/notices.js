// What the editor offers before anything else: to start a project, or to mend an error.

import { button } from "../common/controls.js";
import { element } from "../common/dom.js";
import { quietText } from "../preview/panel.js";
import { field } from "./form.js";
import { takePaintButton } from "./sheet-tab.js";

/** @import { Cutter } from "./cutter.js" */
/** @import { EditorStatus, Saver } from "./saver.js" */

const MOST_MENDS = 3;

/** @param {NonNullable<EditorStatus["draft"]>} files @param {Saver} saver */
export function draftOffer(files, saver) {
  const control = button(
    "Start the project",
    () => saver.save({ label: "Start the project", action: () => "init", control }),
    {
      class: "primary",
    },
  );
  const shown = files.map(([name, text]) =>
    element("details", {}, element("summary", {}, element("span", { class: "name" }, name)), element("pre", {}, text)),
  );
  const lead =
    files.length > 0
      ? "The page shows a first draft of it. Nothing is saved until you start, and your drawings stay as they are."
      : "No draft can be made of it yet. Mend the errors, and try again.";
  return [element("h2", {}, "This folder is not a project yet"), quietText(lead), field(control), ...shown];
}

/** @param {EditorStatus["mends"]} mends @param {Saver} saver @param {Cutter} cutter */
export function mendOffers(mends, saver, cutter) {
  const distinct = new Map(mends.map((mend) => [JSON.stringify(mend), mend]));
  return [...distinct.values()].slice(0, MOST_MENDS).map(({ sheet, file }) => {
    const name = element("span", { class: "name" }, file ?? sheet);
    const text = file
      ? element("p", {}, name, " is not the size of a frame.")
      : element("p", {}, "There is new paint on ", name, ".");
    const control = file ? button("Cut…", () => cutter.open({ file, sheet }, control)) : takePaintButton(saver, sheet);
    return element("div", { class: "mend" }, field(text, control));
  });
}
