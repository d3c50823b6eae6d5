// A card for every animation, and the choices that apply to them all.

import { captionSize } from "../common/captions.js";
import { motionControl } from "../common/controls.js";
import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { LazyBoxes, expandableList } from "../common/lazy.js";
import { shapeLabel } from "../common/shapes.js";
import { alignFrames, animCard } from "./anim-card.js";
import { Zoom, checkbox, panel, quietText, variantName, whenChanged } from "./panel.js";
import { folded } from "./search.js";

/** @import { PlacedAnim } from "./anim-card.js" */
/** @import { Build } from "./data.js" */
/** @import { State } from "./state.js" */
/** @typedef {{ cards: PlacedAnim[], variants: string[], emptyText: string }} Content */

const FIRST_CARDS = 600;
const FIRST_SHAPE_NAMES = 16;
const MOST_ACROSS = 8;
/** In screen pixels, between teams. */
const SLOT_GAP = 4;

/** The colours of the boxes and points that the animations have. @param {Build} build */
function animatedShapes({ sheet, shapeColors }) {
  const frames = [...sheet.anims.values()].flatMap((anim) => anim.frames);
  const names = new Set(frames.flatMap((frame) => sheet.frames.get(frame)?.shapes.map(({ name }) => name) ?? []));
  return [...shapeColors].filter(([name]) => names.has(name));
}

/** @param {State} state */
export function animsPanel(state) {
  const boxes = new LazyBoxes();
  const motion = motionControl(state.clock);
  const applyChoices = () => {
    Object.assign(state, { showsShapes: shapes.input.checked, showsOnionSkin: onion.input.checked });
    state.changed();
  };
  const shapes = checkbox("Boxes", state.showsShapes, applyChoices);
  const onion = checkbox("Onion skin", state.showsOnionSkin, applyChoices);
  const allTeams = checkbox("All teams", true, applyChoices);
  const zoom = new Zoom("animations", applyChoices);
  const own = panel("Animations", shapes.node, onion.node, allTeams.node, zoom.node);
  const [list, legend, limitNote] = [element("div"), element("div", { class: "legend" }), quietText("")];
  own.body.append(limitNote, legend, list);

  /** @type {(() => void)[]} For each card: puts as many teams in a row as there is room for. */
  let layouts = [];
  let width = 0;
  /** @type {Map<number, { width: number, height: number }>} The room for the teams' names, by the picture's width. */
  const captions = new Map();
  const layOut = () => {
    width = list.clientWidth;
    captions.clear();
    for (const layout of layouts) layout();
  };
  addEventListener("resize", layOut);
  /** @param {PlacedAnim} placed @param {string[]} variants */
  const card = (placed, variants) => {
    const node = animCard(state, boxes, placed, variants);
    const layout = () => {
      const least = placed.w * zoom.scale;
      const names = variants.length > 1 ? variants.map(variantName) : [];
      const caption = captions.get(least) ?? captionSize(names, least, width);
      captions.set(least, caption);
      const slot = caption.width;
      const fitting = Math.max(1, Math.floor((width + SLOT_GAP) / (slot + SLOT_GAP)));
      const across = Math.min(variants.length, MOST_ACROSS, fitting);
      const down = Math.ceil(variants.length / across);
      setVariables(node, { slot: `${slot}px`, gap: `${SLOT_GAP}px`, caption: `${caption.height}px`, across, down });
    };
    layouts.push(layout);
    layout();
    return node;
  };

  const fill = whenChanged((/** @type {Content} */ { cards, variants, emptyText }) => {
    const first = Math.max(FIRST_CARDS, layouts.length);
    boxes.clear();
    layouts = [];
    const filled = expandableList("anims", cards, first, (placed) => card(placed, variants));
    list.replaceChildren(cards.length > 0 ? filled : quietText(emptyText));
  });
  const fillLegend = whenChanged((/** @type {[string, string][]} */ colors) => {
    const item = (/** @type {string[]} */ [name]) => element("li", {}, shapeLabel(name, state.build.shapeColors));
    legend.replaceChildren(expandableList("tags", colors, FIRST_SHAPE_NAMES, item));
    shapes.node.hidden = colors.length === 0;
  });
  state.onChange(() => {
    const { build, sideBySide, variant, filter, hits, look, showsShapes } = state;
    const { anims, variants } = build.sheet;
    const found = [...anims].filter(
      ([name, anim]) => folded(name).includes(filter) || anim.frames.some((frame) => hits.has(frame)),
    );
    const cards = found.map(([name, anim]) => ({ name, anim, ...alignFrames(build, anim, showsShapes) }));
    const sides = cards.map(({ w, h }) => Math.max(w, h)).sort((a, b) => a - b);
    fillLegend(animatedShapes(build));
    // Lines need more room than the art alone.
    const startSide = shapes.node.hidden ? 64 : 160;
    if (cards.length > 0) zoom.startAt(Math.min(8, startSide / sides[sides.length >> 1]), build.name);
    setVariables(list, { scale: zoom.scale });

    // All teams share a companion.
    allTeams.node.hidden = anims.size === 0 || variants.size === 1 || look.companion !== null;
    const showsAll = allTeams.input.checked && !allTeams.node.hidden;
    const emptyText = anims.size > 0 ? "No animation has that name." : "The spec has no animations.";
    fill({ cards, variants: showsAll ? sideBySide : [look.companion ?? variant], emptyText });

    for (const { node } of [motion, onion, zoom]) node.hidden = anims.size === 0;
    legend.hidden = shapes.node.hidden || !showsShapes;
    limitNote.hidden = !showsAll || sideBySide.length === variants.size;
    const shown = `${sideBySide.length} of ${formatNumber(variants.size)}`;
    setText(limitNote, `${shown} teams and variants are shown. Choose a team to see others.`);
    setText(own.count, (filter ? `${formatNumber(cards.length)} of ` : "") + formatNumber(anims.size));
    layOut();
  });
  state.onTick.push(() => boxes.paint(), motion.paint);
  const keys = { ...motion.keys, o: onion.toggle, a: allTeams.toggle, b: shapes.toggle };
  return { panel: own, motion: motion.node, shapes: shapes.node, zoom, keys };
}
