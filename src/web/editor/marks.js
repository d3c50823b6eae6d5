// The kinds of mark on a frame: its pivot, its boxes and points, and a nine-slice's borders.

import { clamp } from "./handle.js";

/** @import { Size } from "../common/sheet.js" */
/** @import { Build } from "../preview/data.js" */

/**
 * @typedef {"pivot" | "boxes" | "points" | "nine_slice"} MarkKind Its key in `overrides`.
 * @typedef {{ kind: MarkKind, name: string, title: string, color: string, numbers: number[] }} Mark
 *
 * @typedef {object} Grip
 * @property {string} label
 * @property {string} look Its class.
 * @property {(numbers: number[], frame: Size) => number[]} at Its `x, y`, or its `x, y, w, h`.
 * @property {(numbers: number[], across: number, down: number, frame: Size) => number[]} move
 *
 * @typedef {object} MarkType
 * @property {string[]} fields What each number is.
 * @property {(numbers: number[], frame: Size) => string} path Its outline, for SVG.
 * @property {Grip[]} grips
 */

/** @type {Grip["move"]} */
const shift = ([x, y, ...size], across, down) => [Math.round(x) + across, Math.round(y) + down, ...size];

/** @param {number} x @param {number} y @param {Size} frame */
function cross(x, y, { w, h }) {
  const arm = Math.max(1, Math.min(w, h) / 16);
  return `M${x - arm} ${y}h${2 * arm}m${-arm} ${-arm}v${2 * arm}`;
}

/** @param {"left" | "right"} side @param {"top" | "bottom"} end @returns {Grip} */
function corner(side, end) {
  /** @type {(start: number, length: number, by: number, isNear: boolean) => number[]} */
  const resize = (start, length, by, isNear) =>
    isNear ? [start + Math.min(by, length - 1), length - Math.min(by, length - 1)] : [start, Math.max(1, length + by)];
  return {
    label: `${end} ${side} corner`,
    look: `corner ${side} ${end}`,
    at: ([x, y, w, h]) => [side === "left" ? x : x + w, end === "top" ? y : y + h],
    move: ([x, y, w, h], across, down) => {
      const [[left, width], [top, height]] = [resize(x, w, across, side === "left"), resize(y, h, down, end === "top")];
      return [left, top, width, height];
    },
  };
}

/** Each grip is on another side of the frame, so that none covers another. @param {number} index @returns {Grip} */
function border(index) {
  return {
    label: ["left", "top", "right", "bottom"][index],
    look: `edge ${["top", "left", "bottom", "right"][index]}`,
    at: ([left, top, right, bottom], { w, h }) =>
      [
        [left, 0],
        [0, top],
        [w - right, h],
        [w, h - bottom],
      ][index],
    move: (sides, across, down, { w, h }) => {
      const room = (index % 2 ? h : w) - sides[(index + 2) % 4];
      const moved = clamp(sides[index] + [across, down, -across, -down][index], 0, room);
      return sides.map((side, at) => (at === index ? moved : side));
    },
  };
}

/** @type {Record<MarkKind, MarkType>} */
export const MARK_TYPES = {
  pivot: {
    fields: ["X", "Y"],
    path: ([x, y], frame) => cross(x, y, frame),
    grips: [{ label: "", look: "ring", at: (numbers) => numbers, move: shift }],
  },
  points: {
    fields: ["X", "Y"],
    path: ([x, y], frame) => cross(x + 0.5, y + 0.5, frame),
    grips: [{ label: "", look: "ring", at: ([x, y]) => [x + 0.5, y + 0.5], move: shift }],
  },
  boxes: {
    fields: ["X", "Y", "Width", "Height"],
    path: ([x, y, w, h]) => `M${x} ${y}h${w}v${h}h${-w}z`,
    grips: [
      { label: "", look: "body", at: (numbers) => numbers, move: shift },
      ...[corner("left", "top"), corner("right", "top"), corner("left", "bottom"), corner("right", "bottom")],
    ],
  },
  nine_slice: {
    fields: ["Left", "Top", "Right", "Bottom"],
    path: ([left, top, right, bottom], { w, h }) =>
      `M${left} 0v${h}M${w - right} 0v${h}M0 ${top}h${w}M0 ${h - bottom}h${w}`,
    grips: [0, 1, 2, 3].map(border),
  },
};

/** @param {Build} build @param {string} name @returns {Mark[]} */
export function marksOf({ sheet, frameInfo, nineSlices, shapeColors }, name) {
  const { w, h } = sheet.sizeOf([name]);
  const [pivot, slice] = [frameInfo.get(name)?.pivot, nineSlices.find((slice) => slice.name === name)];
  /** @type {Mark[]} */
  const marks = [];
  if (pivot) {
    const numbers = [pivot[0] * w, pivot[1] * h].map((at) => Math.round(at * 100) / 100);
    marks.push({ kind: "pivot", name: "", title: "Pivot", color: "#ffffff", numbers });
  }
  for (const { name: own, isPoint, x, y, w, h } of sheet.frames.get(name)?.shapes ?? []) {
    const [title, color] = [`${isPoint ? "Point" : "Box"} ${own}`, shapeColors.get(own) ?? "#ffffff"];
    marks.push({
      kind: isPoint ? "points" : "boxes",
      name: own,
      title,
      color,
      numbers: isPoint ? [x, y] : [x, y, w, h],
    });
  }
  if (slice) {
    const numbers = [slice.across[0], slice.down[0], slice.across[1], slice.down[1]];
    marks.push({ kind: "nine_slice", name: "", title: "Borders", color: "#ff2d95", numbers });
  }
  return marks;
}

/** As the spec has it. @param {MarkKind} kind @param {number[]} numbers */
export function valueOf(kind, numbers) {
  return kind === "pivot" ? { px: numbers.map(Math.round) } : numbers;
}
