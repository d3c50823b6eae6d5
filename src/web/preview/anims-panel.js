// Every animation in motion, with its teams side by side.

import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { LazyBoxes, growingList } from "../common/lazy.js";
import { motionControl } from "../common/controls.js";
import { Zoom, checkbox, counted, lookName, panel, remark, whenChanged } from "./panel.js";

/** @import { Clip } from "../common/sheet.js" */
/** @import { Build } from "./data.js" */
/** @import { Studio } from "./state.js" */
/** @typedef {{ name: string, clip: Clip } & ReturnType<typeof staging>} Act */

const FIRST_ACTS = 600;
const MOST_ACROSS = 8;
/** The steps that onion skin shows behind the current one, and how strongly. */
const ONION_SKINS = [[1, 0.2], [-1, 0.4]];

/**
 * A size that holds all the frames with their pivots, or else their centres, on one point; and where each goes.
 * @param {Build} build
 * @param {Clip} clip
 */
function staging({ sheet, origins }, clip) {
  const boxes = clip.frames.map((name) => {
    const { w, h } = sheet.sizeOf([name]);
    const [pivotX, pivotY] = origins.get(name)?.[3] ?? [0.5, 0.5];
    return { x: -Math.round(pivotX * w), y: -Math.round(pivotY * h), w, h };
  });
  const most = (/** @type {(box: typeof boxes[0]) => number} */ measure) =>
    boxes.reduce((found, box) => Math.max(found, measure(box)), 0);
  const [left, top] = [most(({ x }) => -x), most(({ y }) => -y)];
  const corners = boxes.map(({ x, y }) => [left + x, top + y]);
  return { w: left + most(({ x, w }) => x + w), h: top + most(({ y, h }) => y + h), corners };
}

/** @param {Clip} clip */
function timing({ fps, durations, loop }) {
  const length = durations?.reduce((sum, ms) => sum + ms, 0);
  const speed = length ? `${formatNumber(length)} ms` : `${formatNumber(fps)} fps`;
  return loop ? speed : `${speed}, once`;
}

/** @param {Studio} studio */
export function animsPanel(studio) {
  const boxes = new LazyBoxes();
  const motion = motionControl(studio.clock);
  const onion = checkbox("Onion skin", false, () => studio.changed());
  const together = checkbox("All teams", true, () => studio.changed());
  const zoom = new Zoom("animations", () => studio.changed());
  const own = panel("Animations", onion.node, together.node, zoom.node);
  const [list, batch] = [element("div"), remark("")];
  own.body.append(batch, list);

  /** @param {CanvasRenderingContext2D} context @param {Act} act @param {string} look @param {number} step */
  const draw = (context, { clip, corners, w, h }, look, step) => {
    context.clearRect(0, 0, w, h);
    for (const [by, alpha] of [...(onion.input.checked ? ONION_SKINS : []), [0, 1]]) {
      const shown = clip.loop ? (step + by + corners.length) % corners.length : step + by;
      if (!corners[shown] || (by !== 0 && shown === step)) continue;
      context.globalAlpha = alpha;
      studio.build.sheet.stamp(context, clip.frames[shown], look, corners[shown][0], corners[shown][1]);
    }
  };

  /** @param {Act} act @param {string[]} looks */
  const card = (act, looks) => {
    const { name, clip, w, h } = act;
    const [stage, counter] = [element("div", { class: "troupe" }), element("span")];
    const details = element("p", { class: "quiet" }, element("span", {}, timing(clip)), counter);
    const node = element("li", { class: "act" }, element("h3", { class: "name" }, name), details, stage);
    const across = Math.min(looks.length, MOST_ACROSS);
    setVariables(node, { w, h, across, down: Math.ceil(looks.length / across) });
    boxes.add(stage, () => {
      const contexts = looks.map((look) => {
        const label = { role: "img", "aria-label": `${name}, ${lookName(look)}` };
        const canvas = element("canvas", { class: "pixels sized checker", width: `${w}`, height: `${h}`, ...label });
        const caption = element("figcaption", { title: lookName(look) }, looks.length > 1 ? lookName(look) : "");
        stage.append(element("figure", {}, canvas, caption));
        return canvas.getContext("2d");
      });
      let drawn = "";
      return () => {
        const step = studio.clock.stepOf(clip);
        if (drawn === `${studio.revision} ${step}`) return;
        drawn = `${studio.revision} ${step}`;
        setText(counter, `${step + 1}/${clip.frames.length}`);
        contexts.forEach((context, index) => context && draw(context, act, looks[index], step));
      };
    });
    return node;
  };

  const fill = whenChanged((/** @type {{ acts: Act[], looks: string[], none: string }} */ { acts, looks, none }) => {
    const first = Math.max(FIRST_ACTS, list.querySelectorAll(".act").length);
    boxes.clear();
    list.replaceChildren(acts.length > 0 ? growingList("acts", acts, first, (act) => card(act, looks)) : remark(none));
  });
  studio.follow(() => {
    const { build, abreast, look, filter } = studio;
    const { anims, looks } = build.sheet;
    const found = [...anims].filter(([name, clip]) => [name, ...clip.frames].some((text) => studio.matches(text)));
    const acts = found.map(([name, clip]) => ({ name, clip, ...staging(build, clip) }));
    const sides = acts.map(({ w, h }) => Math.max(w, h)).sort((a, b) => a - b);
    if (acts.length > 0) zoom.startAt(Math.min(8, 64 / sides[sides.length >> 1]));
    setVariables(list, { scale: zoom.scale });
    const none = anims.size > 0 ? "No animation has that name." : "The spec has no animations.";
    fill({ acts, looks: together.input.checked ? abreast : [look], none });

    for (const { node } of [motion, onion, zoom]) node.hidden = anims.size === 0;
    together.node.hidden = anims.size === 0 || looks.size === 1;
    batch.hidden = together.node.hidden || !together.input.checked || abreast.length === looks.size;
    setText(batch, `${abreast.length} of ${counted(looks.size, "look")} are shown. Choose a team to see others.`);
    setText(own.count, (filter ? `${formatNumber(acts.length)} of ` : "") + formatNumber(anims.size));
  });
  studio.onTick.push(() => boxes.paint(), motion.paint);
  const keys = { ...motion.keys, o: () => onion.input.click(), a: () => together.input.click() };
  return { panel: own, motion: motion.node, zoom, keys };
}
