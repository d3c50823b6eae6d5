// The switch between the art, the art under a lamp, and each companion sheet. It is there only for companions.

import { choice } from "../common/controls.js";
import { element } from "../common/dom.js";
import { whenChanged } from "./panel.js";
import { LIT, NORMAL, PLAIN } from "./state.js";

/** @import { Choice } from "../common/controls.js" */
/** @import { Look, State } from "./state.js" */

/** @param {State} state @param {(error: unknown) => void} onError */
export function lookSwitch(state, onError) {
  const holder = element("div");
  const node = element("div", {}, holder, state.lamp.node);
  /** @type {Choice<Look> | undefined} */
  let looks;
  /** @type {[Look, string][]} */
  let options = [];
  const fill = whenChanged((/** @type {string[]} */ companions) => {
    options = [[PLAIN, "Art"]];
    if (companions.includes(NORMAL)) options.push([LIT, "Lit"]);
    for (const companion of companions) options.push([{ companion, isLit: false }, companion]);
    looks = choice("Show", options, (look) => state.show({ look }).catch(onError));
    holder.replaceChildren(looks.node);
    node.hidden = companions.length === 0;
  });
  state.onChange(() => {
    fill([...state.build.sheet.companions.keys()]);
    const { companion, isLit } = state.look;
    looks?.mark(options.find(([look]) => look.companion === companion && look.isLit === isLit)?.[0] ?? PLAIN);
  });
  const toggleLamp = async () => {
    await state.show({ look: state.look.isLit ? PLAIN : LIT });
    state.lamp.node.focus({ preventScroll: true });
  };
  return { node, keys: { c: () => looks?.cycle(1), l: () => toggleLamp().catch(onError) } };
}
