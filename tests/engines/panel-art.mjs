// Nine-slices, and what each must look like when it is stretched.

import { CLEAR, GREY, Project, paint } from "../support.mjs";
import { STAGE, TEAMS } from "./web-art.mjs";

/**
 * `borders` are left, top, right and bottom. `drawn` makes the middle a whole number of times as large, so that no
 * pixel depends on rounding. A panel with `guides` gets a ring, with no mark for an axis that has no borders.
 * @type {Record<string, { size: number[], borders: number[], drawn: number[], guides?: boolean }>}
 */
export const PANELS = {
  panel: { size: [12, 14], borders: [3, 2, 5, 6], drawn: [44, 26] },
  "ui/Bar é": { size: [10, 6], borders: [2, 0, 4, 0], drawn: [26, 6], guides: true },
  post: { size: [6, 10], borders: [0, 4, 0, 2], drawn: [18, 30], guides: true },
  corners: { size: [8, 8], borders: [4, 4, 4, 4], drawn: [20, 16] },
};

/** The left column is clear, so a trimmed panel would show. @param {string} name @param {string | null} team */
function art(name, team) {
  return (x, y) => {
    if (x === 0) return null;
    // Where two borders meet, an engine may stretch either side of the seam. So both are alike.
    if (name === "corners") [x, y] = [x, y].map((at) => (at === 4 ? 3 : at));
    if ((2 * x + y) % 5 === 0) return team ? TEAMS[team] : GREY;
    return `#${Buffer.from([15 + x * 15, 15 + y * 15, 250 - name.length * 20]).toString("hex")}`;
  };
}

/** The stage, with a panel in its top left corner. @param {string} name @param {string | null} team */
export function stretched(name, team) {
  const [{ size, borders, drawn }, colorAt] = [PANELS[name], art(name, team)];
  const inArt = (at, axis) => {
    const [near, far] = [borders[axis], borders[axis + 2]];
    if (at < near) return at;
    if (at >= drawn[axis] - far) return at - drawn[axis] + size[axis];
    return near + Math.floor(((at - near) * (size[axis] - near - far)) / (drawn[axis] - near - far));
  };
  const isInside = (x, y) => x < drawn[0] && y < drawn[1];
  return paint(STAGE.side, STAGE.side, (x, y) => (isInside(x, y) && colorAt(inArt(x, 0), inArt(y, 1))) || STAGE.color);
}

/** Packs the panels into `sheets`. @param {import("node:test").TestContext} test @param {string} format */
export function packPanels(test, format) {
  const project = new Project(test);
  const frames = Object.entries(PANELS).map(([name, { size, borders, guides }], index) => {
    const [[w, h], [left, top, right, bottom], colorAt] = [size, borders, art(name, null)];
    const isMark = (x, y) =>
      (y === -1 && left > 0 && x >= left && x < w - right) || (x === -1 && top > 0 && y >= top && y < h - bottom);
    const ringed = (x, y) => (isMark(x, y) ? "#000000" : x >= 0 && y >= 0 && x < w && y < h && colorAt(x, y));
    const ring = guides ? 1 : 0;
    const picture = paint(w + 2 * ring, h + 2 * ring, (x, y) => ringed(x - ring, y - ring) || CLEAR);
    project.png(`source/art${index}.png`, picture);
    return { name: guides ? `${name}.9` : name, from: `art${index}.png`, nine_slice: guides ? "guides" : borders };
  });
  project.json("palette.json", { teams: { red: { body_mid: TEAMS.red } } });
  project.json("bakesheet.json", { out: "sheets", layout: "tight", trim: true, frames, exports: [format] });
  project.run("pack");
  return project;
}
