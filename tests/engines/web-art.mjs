// A project with the sample's names and awkward ones, and what each frame must variant like on the screen.

import { CLEAR, GREY, Project, paint } from "../support.mjs";

/**
 * @typedef {{ size: [number, number], box: [number, number, number, number], pivot?: [number, number] }} Frame
 * `box` is the part that is drawn on: left, top, right and bottom.
 * @typedef {{ frames: string[], fps?: number, durations?: number[], loop?: boolean }} Anim
 */

/** @type {Record<string, string>} */
export const TEAMS = { red: "#a83228", blue: "#2a5aa8" };

/** The stage is a square of this colour and side. A frame is drawn enlarged, with its origin at the centre. */
export const STAGE = { color: "#203040", side: 96, zoom: 3 };

/** @type {Record<string, Frame>} */
export const FRAMES = {
  nest: { size: [16, 12], box: [1, 2, 13, 11], pivot: [0.25, 1] },
  floor: { size: [16, 16], box: [0, 0, 16, 16] },
  soldier_s_0: { size: [12, 16], box: [0, 3, 9, 16], pivot: [0.5, 1] },
  soldier_s_1: { size: [12, 16], box: [2, 0, 12, 11], pivot: [0.25, 0.75] },
  soldier_s_2: { size: [12, 16], box: [0, 0, 12, 16], pivot: [0.5, 1] },
  "ui/full heart é": { size: [10, 6], box: [3, 1, 9, 4] },
  "<b>\"it's\" 50%#?": { size: [6, 14], box: [0, 1, 5, 14] },
  "soldier_s_0@300ms": { size: [14, 8], box: [1, 0, 14, 7] },
  10: { size: [16, 10], box: [0, 0, 15, 9] },
  2: { size: [16, 10], box: [4, 2, 16, 10] },
  length: { size: [16, 14], box: [0, 0, 16, 13] },
  constructor: { size: [16, 16], box: [1, 0, 16, 16] },
};

/** @type {Record<string, Anim>} */
export const ANIMS = {
  soldier_walk_s: { frames: ["soldier_s_0", "soldier_s_1", "soldier_s_2"], fps: 6 },
  "slow limp": { frames: [2, 0, 1, 0].map((step) => `soldier_s_${step}`), durations: [120, 300, 200, 150] },
  7: { frames: ["10", "2"], fps: 5, loop: false },
};

/**
 * No two frames, and no two pixels of a frame, are alike, but for a team-coloured pattern and some holes.
 * @param {string} name @param {string | null} team
 * @returns {(x: number, y: number) => string | null}
 */
function art(name, team) {
  const [left, top, right, bottom] = FRAMES[name].box;
  const seed = Object.keys(FRAMES).indexOf(name);
  return (x, y) => {
    if (x < left || y < top || x >= right || y >= bottom || (x + 3 * y) % 11 === 5) return null;
    if ((2 * x + y + seed) % 5 === 0) return team ? TEAMS[team] : GREY;
    return `#${Buffer.from([15 + x * 15, 15 + y * 15, 250 - seed * 20]).toString("hex")}`;
  };
}

/**
 * @param {string} name @param {string | null} team
 * @param {(frame: Frame) => number[]} originOf The point that the engine puts at the centre, in shares of the frame.
 */
export function expected(name, team, originOf) {
  const [{ size }, origin, colorAt] = [FRAMES[name], originOf(FRAMES[name]), art(name, team)];
  /** @param {number} at @param {number} axis */
  const inFrame = (at, axis) => Math.floor((at - STAGE.side / 2) / STAGE.zoom + origin[axis] * size[axis]);
  return paint(STAGE.side, STAGE.side, (x, y) => colorAt(inFrame(x, 0), inFrame(y, 1)) ?? STAGE.color);
}

/**
 * Packs the art into `sheets`.
 * @param {import("node:test").TestContext} test @param {object} settings
 */
export function pack(test, settings) {
  const project = new Project(test);
  const frames = Object.entries(FRAMES).map(([name, { size, pivot }], index) => {
    const colorAt = art(name, null);
    project.png(`source/art${index}.png`, paint(...size, (x, y) => colorAt(x, y) ?? CLEAR));
    return { name, from: `art${index}.png`, size, pivot };
  });
  // JavaScript lists the two numbered frames first. Declaring them last makes the two orders differ.
  frames.push(...frames.splice(0, 2).reverse());
  const teams = Object.entries(TEAMS).map(([team, color]) => [team, { body_mid: color }]);
  project.json("palette.json", { teams: Object.fromEntries(teams) });
  project.json("bakesheet.json", { out: "sheets", frames, anims: ANIMS, ...settings });
  project.run("pack");
  return project;
}
