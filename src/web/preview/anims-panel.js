// Every animation in motion, with its teams side by side.

import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { LazyBoxes, expandableList } from "../common/lazy.js";
import { motionControl } from "../common/controls.js";
import { Zoom, checkbox, panel, quietText, variantName, whenChanged } from "./panel.js";

/** @import { Anim } from "../common/sheet.js" */
/** @import { Build } from "./data.js" */
/** @import { State } from "./state.js" */
/** @typedef {{ name: string, anim: Anim } & ReturnType<typeof alignFrames>} PlacedAnim */

const FIRST_CARDS = 600;
const MOST_ACROSS = 8;
/** The steps that onion skin shows behind the current one, and how strongly. */
const ONION_SKINS = [[1, 0.2], [-1, 0.4]];

/**
 * Puts the frames' pivots, or else their centres, on one point. Gives the size that holds them, and each one's corner.
 * @param {Build} build
 * @param {Anim} anim
 */
function alignFrames({ sheet, frameInfo }, anim) {
  const boxes = anim.frames.map((name) => {
    const { w, h } = sheet.sizeOf([name]);
    const [pivotX, pivotY] = frameInfo.get(name)?.pivot ?? [0.5, 0.5];
    return { x: -Math.round(pivotX * w), y: -Math.round(pivotY * h), w, h };
  });
  const most = (/** @type {(box: typeof boxes[0]) => number} */ measure) =>
    boxes.reduce((found, box) => Math.max(found, measure(box)), 0);
  const [left, top] = [most(({ x }) => -x), most(({ y }) => -y)];
  const corners = boxes.map(({ x, y }) => [left + x, top + y]);
  return { w: left + most(({ x, w }) => x + w), h: top + most(({ y, h }) => y + h), corners };
}

/** @param {Anim} anim */
function timing({ fps, durations, loop }) {
  const length = durations?.reduce((sum, ms) => sum + ms, 0);
  const speed = length ? `${formatNumber(length)} ms` : `${formatNumber(fps)} fps`;
  return loop ? speed : `${speed}, once`;
}

/** @param {State} state */
export function animsPanel(state) {
  const boxes = new LazyBoxes();
  const motion = motionControl(state.clock);
  const onion = checkbox("Onion skin", false, () => state.changed());
  const allTeams = checkbox("All teams", true, () => state.changed());
  const zoom = new Zoom("animations", () => state.changed());
  const own = panel("Animations", onion.node, allTeams.node, zoom.node);
  const [list, limitNote] = [element("div"), quietText("")];
  own.body.append(limitNote, list);

  /** @type {(context: CanvasRenderingContext2D, placed: PlacedAnim, variant: string, step: number) => void} */
  const draw = (context, { anim, corners, w, h }, variant, step) => {
    context.clearRect(0, 0, w, h);
    for (const [by, alpha] of [...(onion.input.checked ? ONION_SKINS : []), [0, 1]]) {
      const shown = anim.loop ? (step + by + corners.length) % corners.length : step + by;
      if (!corners[shown] || (by !== 0 && shown === step)) continue;
      context.globalAlpha = alpha;
      state.build.sheet.drawAt(context, anim.frames[shown], variant, corners[shown][0], corners[shown][1]);
    }
  };

  /** @param {PlacedAnim} placed @param {string[]} variants */
  const card = (placed, variants) => {
    const { name, anim, w, h } = placed;
    const [row, counter] = [element("div", { class: "variants" }), element("span")];
    const details = element("p", { class: "quiet" }, element("span", {}, timing(anim)), counter);
    const node = element("li", { class: "anim" }, element("h3", { class: "name" }, name), details, row);
    const across = Math.min(variants.length, MOST_ACROSS);
    setVariables(node, { w, h, across, down: Math.ceil(variants.length / across) });
    boxes.add(row, () => {
      const contexts = variants.map((variant) => {
        const title = variantName(variant);
        const label = { role: "img", "aria-label": `${name}, ${title}` };
        const canvas = element("canvas", { class: "pixels sized checker", width: `${w}`, height: `${h}`, ...label });
        const caption = element("figcaption", { title }, variants.length > 1 ? title : "");
        row.append(element("figure", {}, canvas, caption));
        return canvas.getContext("2d");
      });
      let drawn = "";
      return () => {
        const step = state.clock.stepOf(anim);
        if (drawn === `${state.revision} ${step}`) return;
        drawn = `${state.revision} ${step}`;
        setText(counter, `${step + 1}/${anim.frames.length}`);
        contexts.forEach((context, index) => context && draw(context, placed, variants[index], step));
      };
    });
    return node;
  };

  /** @typedef {{ cards: PlacedAnim[], variants: string[], emptyText: string }} Content */
  const fill = whenChanged((/** @type {Content} */ { cards, variants, emptyText }) => {
    const first = Math.max(FIRST_CARDS, list.querySelectorAll(".anim").length);
    boxes.clear();
    const filled = expandableList("anims", cards, first, (placed) => card(placed, variants));
    list.replaceChildren(cards.length > 0 ? filled : quietText(emptyText));
  });
  state.onChange(() => {
    const { build, sideBySide, variant, filter } = state;
    const { anims, variants } = build.sheet;
    const found = [...anims].filter(([name, anim]) => [name, ...anim.frames].some((text) => state.matches(text)));
    const cards = found.map(([name, anim]) => ({ name, anim, ...alignFrames(build, anim) }));
    const sides = cards.map(({ w, h }) => Math.max(w, h)).sort((a, b) => a - b);
    if (cards.length > 0) zoom.startAt(Math.min(8, 64 / sides[sides.length >> 1]), build.name);
    setVariables(list, { scale: zoom.scale });
    const emptyText = anims.size > 0 ? "No animation has that name." : "The spec has no animations.";
    fill({ cards, variants: allTeams.input.checked ? sideBySide : [variant], emptyText });

    for (const { node } of [motion, onion, zoom]) node.hidden = anims.size === 0;
    allTeams.node.hidden = anims.size === 0 || variants.size === 1;
    limitNote.hidden = allTeams.node.hidden || !allTeams.input.checked || sideBySide.length === variants.size;
    const shown = `${sideBySide.length} of ${formatNumber(variants.size)}`;
    setText(limitNote, `${shown} teams and variants are shown. Choose a team to see others.`);
    setText(own.count, (filter ? `${formatNumber(cards.length)} of ` : "") + formatNumber(anims.size));
  });
  state.onTick.push(() => boxes.paint(), motion.paint);
  const keys = { ...motion.keys, o: () => onion.input.click(), a: () => allTeams.input.click() };
  return { panel: own, motion: motion.node, zoom, keys };
}
